"""The classes of English word by which a sentence is judged. A game's own are in its `Jargon`."""

from dealer.language.tokens import word_set

# Grammar.
ADVERBS = word_set("""
    hereby herewith now also too do does therefore then thus so please publicly formally proudly
    officially duly finally gladly happily reluctantly solemnly simply first next and likewise
    immediately privately cheerfully humbly triumphantly accordingly further additionally
    irrevocably unconditionally openly respectfully sadly regretfully grudgingly gleefully smugly
    kindly freely willingly hereunder forthwith promptly meanwhile lastly separately anyway firstly
    secondly thirdly unrelatedly incidentally
""")
DETERMINERS = word_set("a an the my our your his her eir their its all any each every some no")
PREPOSITIONS = word_set("of to for with without in on at by from as during within per upon into")
WRITER = word_set("i ME we me my our myself")
OTHERS = word_set("PLAYER he she e they you him em")
MODALS = word_set("will 'll shall would 'd could might may should must can")
AUXILIARIES = MODALS | word_set("am is 's are was were be been has have had do does did")
COURTESY = word_set("""
    hi hello hey howdy hiya yo dear greetings good happy merry morning afternoon evening thanks
    thank thx ta ty tia cheers regards best kind warm wishes sincerely yours love bye goodbye sorry
    congratulations congrats welcome please pls ok okay alright right well oh fine sure great nice
    dealer minister ME all folks everyone everybody there many btw ps
""")

# Hedges: what can make a move less than made, here and now, by its writer.
CONDITIONS = word_set("""
    if iff unless when whenever once until till before after provided providing assuming whether
    otherwise condition conditions conditional conditionally conditioned contingent subject pending
    depending depends only except while valid effective effect consent permission approval
    provisional provisionally tentative tentatively permitting
""")
TIMES = word_set("""
    soon later tomorrow tonight yesterday eventually someday next yet future hour hours days monday
    tuesday wednesday thursday friday saturday sunday midnight noon utc
""")
NEGATIONS = word_set("not no never nor neither none nothing cannot dont wont cant nope nah")
RETRACTIONS = word_set("""
    retract retracted withdraw withdrawn rescind rescinded revoke revoked cancel cancelled canceled
    undo void ignore disregard scratch scrap strike belay postpone forget nevermind mind wait hold
    hang stop reconsider thoughts actually instead rather mean meant oops whoops er erm um hm hmm
    wrong mistake typo correction kidding joking joke jk psych fool fools bluff bluffing lie lied
    maybe perhaps
""")
MENTIONS = word_set("""
    say says said saying write writes wrote written type typed typing posted quote quoting quoted
    reads words wording phrase verbatim according example examples instance e.g. eg syntax format
    template sample draft proto evidence exhibit log transcript excerpt try test testing preview
    hypothetical hypothetically theory suppose supposing imagine pretend scenario illustrate
    illustration demonstration practice rehearsal dry mock dummy plan plans todo poem novel story
    fiction dream dreamt dreamed tutorial forwarded archive
""")
PROXIES = word_set("behalf proxy agent attorney relay relaying dictated dictating")
HEDGES = CONDITIONS | TIMES | NEGATIONS | RETRACTIONS | MENTIONS | PROXIES

FUNCTION_WORDS = (
    ADVERBS | DETERMINERS | PREPOSITIONS | WRITER | OTHERS | AUXILIARIES | HEDGES
) | word_set("and or but because since that which it off over out back again")
