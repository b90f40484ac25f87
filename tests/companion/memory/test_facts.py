import pytest

from companion import resources
from companion.domain.memory.facts import find_facts
from companion.domain.memory.questions import question_in
from companion.services.memory.keeping import MemoryDraft

TOLD = {
    "My name is Sam.": "player name Sam",
    "my name's alex btw": "player name alex",
    "Hi, I'm Maria Lopez": "player name Maria Lopez",
    "Just call me Bo.": "player name Bo",
    "名前はちからです": "player name ちから",
    "The name's Ravi": "player name Ravi",
    "I go by Kit these days": "player name Kit",
    "My name isn't Sam, it's Alex": "player name Alex",
    "I have a cat named Miso.": "cat name Miso",
    "My dog's name is Biscuit": "dog name Biscuit",
    "my dog is called rex": "dog name rex",
    "I have a golden retriever. His name is Max.": "dog exists dog, dog name Max",
    "Luna is my cat": "cat name Luna",
    "We just got a puppy!": "dog exists dog",
    "I have a dog called Rex and a cat called Tom": "dog name Rex, cat name Tom",
    "My brother Leo lives in Oslo": "brother name Leo, brother home Oslo",
    "My wife's name is Hana": "wife name Hana",
    "my sister's dog is called Pip": "sister's dog name Pip",
    "I went shopping with my friend Zoe": "friend name Zoe",
    "I work as a nurse.": "player job nurse",
    "I'm a software engineer at a bank": "player job software engineer",
    "I fix boats for a living": "player job fix boats",
    "I work at Ikea": "player workplace Ikea",
    "My father is a doctor": "father job doctor",
    "I live in Osaka and I love curry": "player home Osaka, player like curry",
    "I moved from Rome to Turin last year": "player home Turin",
    "I'm originally from Peru": "player origin Peru",
    "I'm 29 years old": "player age 29",
    "I was born on June 3rd": "player birthday June 3rd",
    "My favorite color is green": "player favourite green",
    "Jaws is my favourite movie": "player favourite Jaws",
    "I don't like olives": "player dislike olives",
    "I'm afraid of heights": "player fear heights",
    "I have a peanut allergy": "player allergy peanut",
    "I have a chemistry exam tomorrow": "player plan exam",
    "I'm going to Kyoto next week": "player plan to Kyoto next week",
    "My hobby is knitting": "player hobby knitting",
    "私の名前は太郎です": "player name 太郎",
    "はじめまして。健太です。": "player name 健太",
    "俺はケンだよ": "player name ケン",
    "hey im mateo": "player name mateo",
    "ケンって呼んで": "player name ケン",
    "山田といいます": "player name 山田",
    "猫を飼ってる。名前はタマ。": "cat exists cat, cat name タマ",
    "ポチっていう犬を飼ってるんだ": "dog name ポチ",
    "うちの犬の名前はハチだよ": "dog name ハチ",
    "弟の翔太は京都に住んでる": "younger_brother name 翔太, younger_brother home 京都",
    "私は看護師です": "player job 看護師",
    "仕事はプログラマーをしています": "player job プログラマー",
    "銀行で働いてる": "player workplace 銀行",
    "大阪に住んでいます": "player home 大阪",
    "北海道出身なんだ": "player origin 北海道",
    "25歳です": "player age 25",
    "好きな食べ物はカレーです": "player favourite カレー",
    "猫が大好き": "player like 猫",
    "納豆は嫌い": "player dislike 納豆",
    "明日、数学の試験があるんだ": "player plan 試験",
}
NO_FACT = [
    *("Is my name Sam?", "My name is Batman, just kidding", "If I had a dog I'd call him Rex"),
    *("I wish I lived in Paris", "I don't have a sister", "I'm not a doctor", "I love you"),
    *("I used to live in Rome", "You live in a ramen shop", "Tom lives in Bath", "call me later"),
    *("I'm Canadian", "I'm tired", "I'm a mess", "I like that", "He works as a clown"),
    *("my name is not Bob", "I have a headache", "do i live in york", "I'm 5 minutes late"),
    *("私の名前は太郎？", "名前はルパン、なんちゃって", "犬は飼ってない", "東京には住んでない"),
    *(
        "マリはラーメンが好きだよね",
        "田中さんは東京に住んでる",
        "もし猫を飼ってたらなあ",
        "元気です",
    ),
    *("マリが好き", "私は元気です", "hey im back", "今日は仕事が大変だった", "仕事は大変です"),
    *("しかも月曜までにと言うんです", "早く寝るようにって言うんだ"),
]
NOT_ABOUT_MEMORY = [
    *("What's your name?", "Do you like my name?", "What should I eat?", "Do you like me?"),
    *("Where do you live?", "How do I get there?", "Can I ask you something?", "Do you like dogs?"),
    *("Remind me to buy milk", "Would you remember me if I quit?"),
    *(
        "好きな食べ物は？",
        "私のこと好き？",
        "犬は好き？",
        "名前は？",
        "どこに住んでるの？",
        "家族はいるの？",
    ),
]


def facts_in(text):
    found = find_facts(text, resources.memory_parser(), None).facts
    return ", ".join(f"{fact.subject} {fact.attribute} {fact.value}" for fact in found)


@pytest.mark.parametrize("text", TOLD)
def test_a_fact_is_found_however_it_is_put(text):
    assert facts_in(text) == TOLD[text]


@pytest.mark.parametrize("text", NO_FACT)
def test_a_question_joke_denial_wish_or_strangers_doing_is_no_fact(text):
    assert facts_in(text) == ""


@pytest.mark.parametrize("text", NOT_ABOUT_MEMORY)
def test_a_question_about_her_or_for_advice_is_not_put_to_memory(text):
    assert question_in(text, resources.memory_parser()) is None


@pytest.mark.parametrize("text", ["What do I say to him?", "what did i miss, anything new"])
def test_a_question_that_only_sounds_like_one_for_memory_may_go_unanswered(text):
    question = question_in(text, resources.memory_parser())
    assert question is None or not question.is_certain


LOOSELY_TOLD = {
    "I'm a dental hygienist, been doing it six years.": "player job",
    "i do accounting for a shipping company": "player job",
    "週末はよく釣りに行くんだ": "player hobby",
}


def kept_from(text):
    return ", ".join(f"{fact.subject} {fact.attribute}" for fact, _ in MemoryDraft.of(text).facts)


def test_a_fact_that_no_pattern_knows_is_found_by_its_meaning(encoder):
    assert {text: kept_from(text) for text in LOOSELY_TOLD} == LOOSELY_TOLD


def test_nor_does_its_meaning_make_a_fact_of_what_is_none(either_reader):
    kept = {text: kept_from(text) for text in NO_FACT if kept_from(text)}
    # The patterns must not take it for a name. By its meaning it is a fact.
    assert kept == ({"I'm Canadian": "player origin"} if either_reader else {})
