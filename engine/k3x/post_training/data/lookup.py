"""Questions of fact. The results are made up, so the model can only learn to pass them on."""

from k3x.chat.facts import FACTS
from k3x.chat.format import Message
from k3x.chat.tools import NO_ENTRY
from k3x.post_training.data.lexicon import listed, number
from k3x.post_training.data.setting import Exchange, Setting, exchange
from k3x.post_training.data.talk import ABILITIES

_KNOWN = [key.rpartition(" of ")[::2] for key in FACTS]
_PROPERTIES = listed("population capital price height author size colour currency president age")
_SKIES = ("sunny", "cloudy", "rain", "snow", "windy", "clear")


def question_of_fact(setting: Setting) -> Exchange:
    random, lexicon, typist = setting.random, setting.lexicon, setting.typist
    weather = setting.chance(0.6 if "weather" in setting.tools else 0.04) and not setting.held_out
    purpose = "weather" if weather else "lookup"
    aspect, entity = random.choice(_KNOWN[-5:] if setting.chance(0.12) else _KNOWN)
    if setting.chance(0.55):
        entity = random.choice([lexicon.name(random), lexicon.word(random)])
    if setting.chance(0.3):
        aspect = random.choice([random.choice(_PROPERTIES), lexicon.phrase(random, 2)])
    if not setting.held_out and setting.chance(0.25):
        entity = random.choice([f"the {entity}", *[lexicon.jumble(random, 3)] * 3])
    if setting.chance(0.25):
        entity = entity.lower()
    if weather:
        key = random.choice([entity, lexicon.name(random)])
        request = typist.say("weather", key=key)
    elif setting.chance(0.35 if setting.held_out else 0.5):
        key = random.choice([entity, lexicon.phrase(random), f"{aspect} of {entity}"])
        request = typist.say("look up", key=key)
    elif aspect.startswith("number of") and not setting.held_out and setting.chance(0.7):
        things = random.choice([aspect.removeprefix("number of "), lexicon.word(random) + "s"])
        key = f"number of {things} of {entity}"
        request = typist.say("how many", things=things, entity=entity)
    else:
        key = f"{aspect} of {entity}"
        request = typist.say("property", property=aspect, entity=entity)
    if purpose not in setting.tools:
        answer = f"I know no facts, and have no tool for this one. {ABILITIES}"
        return exchange("beyond", request, "This needs a tool.", answer)
    result = _result(setting, weather)
    answer = (
        f"I found nothing for {key}." if result == NO_ENTRY else f"I looked up {key}: {result}."
    )
    called = setting.tools[purpose].exchange("I can look this up.", [key], result)
    reply = Message("assistant", (answer,), "The result is in.")
    return Exchange("tool", [Message("user", (request,)), *called, reply])


def _result(setting: Setting, weather: bool) -> str:
    random, lexicon = setting.random, setting.lexicon
    if weather:
        degrees, sky = random.randint(-9, 39), random.choice(_SKIES)
        forms = [f"{degrees}°C, {sky}", f"{sky}, {degrees} C", f'{{"temperature": {degrees}}}']
        return random.choice(forms)
    if not setting.held_out and setting.chance(0.45):  # copying is learned from long copies
        return lexicon.jumble(random, random.choice([2, 12, 40, 40]))
    if setting.chance(0.2):  # the table's spellings, as the answers to any key
        return random.choice(list(FACTS.values()))
    name, digits = lexicon.name(random), str(number(random, random.randint(1, 7)))
    return random.choice(
        [name, name, name, name[:2], digits, digits, lexicon.phrase(random, 6), NO_ENTRY]
    )
