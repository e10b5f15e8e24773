"""What mail clients and servers write, in the languages they write it in.

Each constant is a piece of a regular expression, to be matched without regard to case.
"""


def _any(words: str) -> str:
    """One of the comma-separated `words`."""
    return "(?:{})".format("|".join(" ".join(word.split()) for word in words.split(",")))


WROTE = _any(r"""
    wrote, writes, has written, a écrit, écrivait, schrieb, schreibt, geschrieben, schreef,
    geschreven, escribió, escribe, escreveu, ha scritto, scrisse, va escriure, ha escrit, skrev,
    skrifaði, kirjoitti, kirjutas, rakstīja, rašė, napisał(?:\(a\)|a)?, pisze,
    nap[sí]+al(?:\(a\)|a)?, napisa[ol](?:\(l?a\))?, írta, a scris, yazdı, έγραψε,
    (?:на)?писал(?:\(а\)|а)?, пишет, пише, написав(?:\(ла\))?, написа, menulis, đã viết,
    כתב(?:/ה)?, كتب, نوشت, เขียนว่า, ने लिखा""")
WROTE_UNSPACED = _any("写道, 寫道, のメール, のメッセージ, 書きました, 작성")
ON = _any("""
    on, at, le, am, op, el, em, no dia, il, il giorno, in data, den, på, dne, dňa, dnia, w dniu,
    pe, în, pada, vào, στις, в, בתאריך, في, 在, 於, in a message dated""")

FROM_LABEL = _any("""
    from, von, de, da, van, från, fra, frá, od, от, от кого, від, από, lähettäjä, feladó, kimden,
    de la, nadawca, mittente, expéditeur, absender, dari, từ, מאת, من, จาก, 发件人, 寄件者,
    寄件人, 差出人, 送信者, 보낸 ?사람""")
OTHER_LABEL = _any("""
    to, cc, bcc, sent, date, subject, reply-to, received, message-id, sent by, an, gesendet,
    datum, betreff, à, a, pour, envoyé(?: le)?, objet, sujet, para, enviad[oa](?: el| em)?, fecha,
    asunto, data, assunto, inviato, oggetto, aan, verzonden, onderwerp, till, skickat, ämne, til,
    sendt, dato, emne, do, wysłano, temat, komu, odesláno, předmět, кому, отправлено, дата, тема,
    надіслано, προς, θέμα, vastaanottaja, lähetetty, aihe, címzett, tárgy, kime, konu, אל, נושא,
    إلى, الموضوع, 收件人, 收件者, 发送时间, 寄件日期, 日期, 时间, 主题, 主旨, 宛先, 送信日時,
    日付, 件名, 받는 ?사람, 보낸 ?날짜, 날짜, 제목""")

# In a line such as "----- Original Message -----".
MESSAGE = _any("""
    original, forward, message, reply, nachricht, mensaje, mensagem, messaggio, missatge, bericht,
    meddel, melding, besked, viesti, wiadomoś, zpráva, správa, e-?mail, üzenet, mesaj, ileti,
    pesan, сообщени, повідомлення, μήνυμα, הודעה, رسالة, 邮件, 郵件, メッセージ, 메시지, 메일""")
FORWARD = _any("""
    (?:begin )?forwarded message, original message,
    anfang der weitergeleiteten (?:nachricht|e-mail), début du message (?:réexpédié|transféré),
    inicio del mensaje reenviado, início da mensagem (?:reencaminhada|encaminhada),
    inizio messaggio inoltrato, begin doorgestuurd bericht, vidarebefordrat (?:mejl|brev),
    videresendt melding, start på videresendt besked, początek przekazywanej wiadomości,
    начало переадресованного сообщения, 下面是被转发的邮件, 転送されたメッセージ""")
SENT_FROM = _any(r"""
    sent (?:from|via|with|using) .*, get \[?outlook for .*, envoyé (?:de|depuis) mon .*,
    (?:diese nachricht wurde )?von meinem .* gesendet\.?, enviado (?:desde|do|de) m(?:i|eu) .*,
    inviato da .*, (?:verzonden|verstuurd) (?:met|vanaf) .*, sendt fra min .*,
    skickat från min .*, wysłane z .*, отправлено (?:с|из) .*, 发自我的.*, 從我的.*,
    iphoneから送信""")
LIST_FOOTER = _any("mailing list, unsubscribe, listinfo, you received this, you receive all")

# In the warnings that gateways add, and the notices that employers do.
OUTSIDE = _any(r"""
    extern, \bext\b, outside (?:of )?(?:the|your|our|this), au(?:ß|ss)erhalb, ext[ée]rieur, estern,
    fuera de, fora d[aeo], buiten (?:de|je|uw), utanför, uden ?for, utenfor, ekstern, ulkopuol,
    zewnątrz, zewnętrzn, spoza, külső, внешн, извне, εξωτερικ, חיצוני, خارج, 外部, 社外, 외부,
    often get e-?mail, erhalten nicht (?:oft|häufig), recevez pas souvent, untrusted sender""")
MAIL_OR_SENDER = _any(r"""
    mail, messag, sender, \blinks?\b, attachment, organi[sz], nachricht, absender, courriel,
    expéditeur, correo, mensa[jg]e, remitente, bericht, meddel, viesti, wiadomoś, письм, сообщени,
    отправител, 邮件, 郵件, メール, 메일""")
LEGAL = _any("""
    confiden, privileg, intended, recipient, addressee, in error, by mistake, prohibited, notify,
    delete, unauthori[sz]ed, disclaimer, liability, virus, vertraulich, empfänger, adressat,
    irrtümlich, unbefugt, gestattet, destinat[aá], par erreur, interdit, por error, prohibid,
    riservat, vertrouwelijk, geadresseerde""")

REPLY_PREFIX = _any("""
    re, fwd?, aw, wg, sv, vs, vb, vl, antw, antwort, doorst, r, rif, i, res, enc, rv, tr, réf?,
    odp, pd, vá, ynt, ilt, atb, bls, απ, σχετ, πρθ, отв, ответ, на, відп, השב, תשובה, הועבר, رد,
    回复, 回覆, 答复, 转发, 轉寄, 返信, 転送, 회신, 답장, 전달""")
AWAY_SUBJECT = _any(r"""
    auto(?:matic|mated)?[ -]?(?:reply|respon[sd]\w*),
    out of (?:the )?office(?: auto ?reply| reply)?, automatische antwort, abwesenheits?notiz,
    réponse automatique, respuesta automática, resposta automática, risposta automatica,
    automatisch antwoord, auto(?:matiskt? )?svar, odpowiedź automatyczna, автоответ,
    автоматический ответ, 自动回复, 自動回覆, 自動応答""")
FAILURE_SUBJECT = _any(r"""
    undeliver(?:able|ed)(?: mail| message)?, returned mail, failure notice, mail system error,
    (?:mail |message )?delivery (?:status notification|fail(?:ed|ure)|has failed|notification),
    non[ -]?delivery, message not delivered, unzustellbar, non remis, non recapitabile,
    no se puede entregar, onbestelbaar, не удается доставить, 配信不能, メール送信エラー""")
DELAY = _any("delay, warning, still being retried, not yet been delivered, will retry")
