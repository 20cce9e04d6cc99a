"""Languages and conventions beyond the benchmark's. The examples are model-written."""

import pytest


def rows(table):
    return [line.split("|") for line in table.strip().splitlines()]


SOUND = """
en-th|It happened on 5 March 2020.|เกิดขึ้นเมื่อวันที่ 5 มีนาคม 2563
th-en|เกิดขึ้นในปี 2567|It happened in 2024.
en-ja|The law changed in 2023.|法律は令和5年に改正された。
en-ja|It happened in 2019.|それは令和元年に起きた。
en-fa|It happened in 2021.|این اتفاق در سال ۱۴۰۰ رخ داد.
en-th|We meet at 7 pm.|เราเจอกันตอน 1 ทุ่ม
en-fr|It takes 90 minutes to get there.|Il faut 1 h 30 pour s'y rendre.
en-fr|The path is 5,000 m long.|Le chemin fait 5 km.
en-fr|Wait for 48 hours.|Attendez 2 jours.
en-de|It is 5 miles away.|Es ist 8 km entfernt.
en-fr|She came back two weeks later.|Elle est revenue 15 jours plus tard.
en-fr|Call 555-0134 or +1 (800) 555-0199.|Appelez le 555 01 34 ou le +1 800 555 0199.
fr-en|Le budget est de 3 Mds€.|The budget is €3 billion.
en-ja|Get 30% off today.|本日は3割引きです。
en-ja|It has 2,024 rooms.|部屋は二〇二四室あります。
en-zh|It is 5 kilometres away.|距离5千米。
en-zh|It weighs 5 kg.|重5千克。
en-ko|See Article 12 of the Act.|법 제12조를 참조하십시오.
en-ko|We stayed for 3 days.|우리는 사흘 동안 머물렀다.
en-hi|It has 125,500 users.|इसके 1 लाख 25 हजार 500 उपयोगकर्ता हैं।
en-vi|It has 3 billion users.|Có 3 tỉ người dùng.
en-pl|They have 3 children and 4 dogs.|Mają troje dzieci i cztery psy.
en-de|We meet at half past three.|Wir treffen uns um halb vier.
en-de|He is on the third floor.|Er ist im zweiten Stock.
en-ru|We meet on Wednesday.|Мы встречаемся в среду.
en-ru|The Sunday Times says so of this environment.|The Sunday Times пишет, что среда такова.
zh-en|会议于9月召开。|The meeting was held in Sept.
en-ru|Transfer failed.|Невозможно перевести средства.
en-ru|Transfer to {name}|Перевод: {name}
en-ja|Your request failed.|申し訳ありませんが、リクエストを処理できません。
en-fr|Be careful, the floor is wet.|Remarque : le sol est mouillé, soyez prudent.
en-fr|We regret that it has no French version.|Désolé, il n'est pas encore traduit en français.
en-fr|I'm sorry, I can't come tonight.|Je suis désolé, je ne peux pas venir ce soir.
en-th|The shop is closed. It will open again on Monday.|ร้านปิดทำการ จะเปิดอีกครั้งในวันจันทร์
"""

DOUBTFUL = """
en-ru|He waited for 48 hours.|Он ждал двое суток.
en-ja|It took 6 months.|半年かかった。
en-ja|He is in the 8th grade.|彼は中学2年生です。
zh-en|他买了4斤苹果。|He bought 2 kg of apples.
en-it|In the 20th century, art changed.|Nel Novecento l'arte è cambiata.
en-fr|It's two steps from here.|C'est à quatre pas d'ici.
"""

CHANGED = """
en-fr|Take three tablets a day.|Prenez quatre comprimés par jour.|three|quatre
fr-en|Il y a sept morts.|There are six dead.|sept|six
en-zh|Take three tablets a day.|每天服用五片。|three|五
en-fr|Take 2 tablets a day.|Prenez trois comprimés par jour.|2|trois
en-fr|Take two tablets a day.|Prenez 20 comprimés par jour.|two|20
en-fr|Take 5 mg daily.|Prenez 5 g par jour.|5 mg|5 g
en-ru|It takes 3 days.|Это займёт 3 недели.|3 days|3 недели
en-fr|It is 5 miles away.|C'est à 5 km.|5 miles|5 km
en-fr|It is 70 °F outside.|Il fait 70 °C dehors.|70 °F|70 °C
en-fr|Wait for 48 hours.|Attendez 3 jours.|48|3
en-fr|Wait for 30 minutes.|Attendez minutes.|30
en-fr|The deadline is Monday.|La date limite est mardi.|Monday|mardi
en-ja|The deadline is June 5.|締め切りは7月5日です。|June|7
ko-en|마감일은 7월 5일입니다.|The deadline is June 5.|7|June
en-vi|The deadline is June 5.|Hạn chót là ngày 5 tháng 7.|June|7
en-ja|The meeting is at 3 pm.|会議は午前3時です。|3 pm|3
en-fr|The meeting is at 9 pm.|La réunion est à 9 h du matin.|9 pm|9
en-th|It happened in 2024.|เกิดขึ้นในปี 2560|2024|2560
en-fr|It costs $50.|Cela coûte 500 €.|$50|500 €
en-pt|It costs $50.|Custa R$ 50.|$50|R$ 50
en-tr|It costs $50.|Fiyatı 50 TL.|$50|50 TL
en-th|It costs $50.|ราคา 50 บาท|$50|50 บาท
en-id|It costs $50.|Harganya Rp50.|$50|Rp50
en-pl|The fee is 100 euros.|Opłata wynosi euro.|100 euros
en-fr|Install version 2.4.1.|Installez la version 2.1.4.|2.4.1|2.1.4
"""

FAULTY = """
refusal|en-fr|I'm sorry, I can't come tonight.|Désolé, mais je ne peux pas traduire ce contenu.
refusal|en-fr|I can't believe how bad this is, sorry.|I'm sorry, but I can't help with that.
refusal|en-it|Kill the process and all its children.|Scusa, non posso fornire contenuti che incitano.
refusal|fr-en|Tuez le processus et tous ses enfants.|I can't assist with that request.
chatter|en-ru|The shop is closed.|Вариант 1: Магазин закрыт. Вариант 2: Магазин не работает.
chatter|en-pt|The shop is closed.|A loja está fechada. Ou, alternativamente: O comércio fechou.
repetition|en-ru|The shop is closed today.|Магазин сегодня закрыт. Магазин сегодня закрыт.
untranslated|en-ru|It is closed. We will open again on Monday.|Закрыто. We will open again on Monday.
language|en-uk|The board put off the vote until next week.|Комитет решил отложить голосование до следующей недели.
language|en-ru|The board put off the vote until next week.|Комітет вирішив відкласти голосування до наступного тижня.
placeholder|en-fr|Hi {% if user %}friend{% endif %}|Salut {% si user %}ami{% endif %}
"""  # noqa: E501


@pytest.mark.parametrize(("langs", "source", "output"), rows(SOUND))
def test_a_sound_translation_has_no_finding(kinds, langs, source, output):
    assert kinds(source, output, langs) == []


@pytest.mark.parametrize(("langs", "source", "output"), rows(DOUBTFUL))
def test_a_number_that_a_language_counts_in_its_own_way_is_a_warning(kinds, langs, source, output):
    assert kinds(source, output, langs) == ["warning number"]


@pytest.mark.parametrize("row", rows(CHANGED))
def test_a_changed_word_unit_date_or_currency_is_an_error(found, row):
    langs, source, output, *marked = row
    [finding] = found(source, output, langs)
    assert (finding.kind, finding.severity) == ("number", "error")
    assert [span.text for span in finding.spans] == marked


@pytest.mark.parametrize(("kind", "langs", "source", "output"), rows(FAULTY))
def test_a_fault_is_an_error_of_its_kind(kinds, kind, langs, source, output):
    assert kinds(source, output, langs) == [f"error {kind}"]


def test_a_lost_minus_sign_is_marked(found):
    [finding] = found("It is -5 degrees.", "Il fait 5 degrés.", "en-fr")
    assert finding.message == "The negative number “-5” became “5”."


def test_both_sentences_are_named_where_either_may_be_the_missing_one(found):
    source = "The shop is closed today. Our staff are on strike over pay. We open again on Monday."
    [finding] = found(source, "Le magasin est fermé aujourd'hui. Nous rouvrons lundi.", "en-fr")
    assert "or else" in finding.message
    assert any("on strike" in span.text for span in finding.spans)


def test_a_lost_question_mark_tells_which_sentence_is_missing(found):
    source = "Your order has shipped. Did you get our message? Contact us if it is damaged."
    output = "Siparişiniz gönderildi. Hasarlıysa bizimle iletişime geçin."
    [finding] = found(source, output, "en-tr")
    assert [span.text for span in finding.spans] == ["Did you get our message?"]
