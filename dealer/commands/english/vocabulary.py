"""The classes of English word by which a sentence is judged. A game's own are in its `Jargon`."""

from dealer.language.phrase import ADVERBS
from dealer.language.tokens import word_set

LEAD_INS = ADVERBS | {"i", "yes"}  # these may come before a command's verb

# What a harmless remark is made of.
CLOSINGS = word_set("""
    thanks thank thx ta cheers regards best sincerely yours love bye goodbye warmly tia ty
""")
COURTESY = CLOSINGS | word_set("""
    hi hello hey howdy hiya yo dear greetings morning afternoon evening dealer ME minister
    honourable honorable esteemed mr madam sir bot all folks everyone everybody friends fellow
    players people there so many kind warm wishes truly faithfully please ok okay alright right well
    oh fine sure good great nice cool excellent wonderful perfect lovely congratulations congrats
    done gl hf gg and anyway also finally hooray yay woo hoo woohoo huzzah aha ahem behold voila
    boom then now meanwhile first second third next lastly firstly secondly separately unrelatedly
    additionally further furthermore moreover therefore yes enjoy deal agreed ps btw neat sweet xx
    indeed true pls
""")
HEADINGS = word_set("""
    action actions move moves things steps follows following cards business news notice housekeeping
    end begin all matters hand
""")
INTRODUCING = word_set("""
    i do perform announce declare execute sequence series list batch take make act the these this in
    order as thus hereby my two three few several some separate game card for nweek here are is
    other each of N part record process note it our that final public official with PLAYER to on a
    that 's you weekly monthly today
""")
BUSINESS_VERBS = word_set("""
    vote voted votes second support object register deregister nominate endorse abstain resign award
    transfer pay give grant claim accept decline withdraw retract become go assume resolve
    distribute assign recuse favour favor sponsor join leave buy sell move petition congratulate
    cast change take spend bid build destroy activate tip donate apologise apologize thank welcome
    ratify levy issue appoint veto attack enter plant harvest mine roll stand run
""")
BUSINESS_NOUNS = word_set("""
    proposal proposals vote votes voting ballot election nomination office judge judgement judgment
    case appeal cfj rule rules ruleset report reports wiki website archive agenda quorum amendment
    candidacy motion points point coins apology apologies comments feedback thesis contract roster
    intent objection list server salary score scores lead leaderboard clock
""")
LIFE = word_set("""
    holiday holidays vacation work exams travel travelling traveling away offline busy home moving
    house family weather lunch dinner bed ill flu conference
""")
VOTES = word_set("for against present abstain aye nay")
OWN_AFFAIRS = word_set("i my me we our sorry apologies back")

# What lets a remark bear on a move.
POINTING_BACK = word_set("""
    that it them they those ones one above preceding previous former latter earlier same such
""")
POINTING = word_set("""
    this these below following follows next rest remainder everything nothing none neither here
    message post mail email line lines sentence paragraph text action actions move moves words
""")
CONDITIONS = word_set("""
    if iff unless when whenever once until till before after provided providing assuming assume
    suppose supposing imagine pretend whether otherwise else event condition conditions conditional
    conditionally contingent subject pending depending depends only except upon while long agrees
    accepts passes permitting willing valid effective effect objection objections consent permission
    approval wait waiting
""")
TIMES = word_set("""
    soon later tomorrow tonight yesterday eventually someday hour hours minutes days week weeks
    month year monday tuesday wednesday thursday friday saturday sunday midnight noon utc yet future
""")
NEGATIONS = word_set("not no never nor cannot dont wont cant nope nah")
SECOND_THOUGHTS = word_set("""
    oops whoops oh er erm um hm hmm actually instead rather mean meant wrong mistake typo error
    correction correct cancel cancelled canceled retracted withdrawn retract rescind withdraw undo
    revoke void ignore disregard scratch strike forget nevermind mind hold hang stop keep leave
    reconsider thoughts thought but however though although or unsure maybe perhaps possibly
    probably think guess believe doubt regret kidding joking joke jk lol haha psych sarcasm bluff
    bluffing lie lying lied fake pretending accident accidentally premature early
""")
MENTIONS = word_set("""
    say says said saying write writes wrote written type typed typing posted sent quote quoting
    quoted reads read words wording phrase sentence statement text verbatim according claimed dream
    dreamt dreamed suggests example examples instance e.g. eg syntax format template sample like
    looks draft proto propose proposed proposal rule promise pledge contract cfj judge judgement
    judgment evidence exhibit arguments log transcript archive summary history recap try test
    testing preview hypothetical hypothetically theory suppose imagine pretend scenario illustrate
    demonstrate practice plan plans todo intend intent wish list poem haiku novel story chapter song
    fiction ignore disregard hear tutorial guide how faq
""")
PROXIES = word_set("behalf acting proxy agent attorney asked authorised authorized speaking relay")
THIRD_PERSONS = word_set("PLAYER he she e his her eir him em")
QUALIFYING = CONDITIONS | NEGATIONS | SECOND_THOUGHTS | PROXIES
OBLIGING = word_set("must first should governs counts applies decides change changed")
RANKS = word_set("""
    ace aces king kings queen queens jack jacks twos threes fours fives sixes sevens eights nines
    tens
""")
CARDS = RANKS | word_set("card cards hand both")
FEIGNING = word_set("""
    kidding joking joke bluff bluffing lie lying fake pretending void decide unsure maybe perhaps
    possibly probably ideally theoretically supposedly allegedly apparently normally usually
    sometimes provisionally tentatively
""")
SETTING_OUT = word_set("submit propose cfj create publish pledge promise call initiate file judge")
UNDOING = word_set("accept decline withdraw retract change take stand")

# What shows that a move is only talked about.
MODALS = word_set("will 'll shall would 'd could might may should intend plan hope")
OTHER_TIME = MODALS | word_set("was were had did")
HABITS = word_set("never always often usually")
OPINIONS = word_set("think believe like love hate")
ATTITUDES = OPINIONS | word_set("""
    thinking doubt bet expect remember wish hoping meant enjoy prefer recommend suggest
""")
