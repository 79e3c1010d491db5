"""Finds the values that are secret because of the name they are given, such as `password`.

Every pattern is bounded or possessive, so that the time stays linear on hostile text.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from cartographer.redaction.spans import Span, lowered

# How far an expression is searched for literals. This bounds the work done for one name.
_MOST_TOKENS = 40
_LONGEST_COMPARISON = 200

_NAME_PART = re.compile("pass|pw|secret|token|key|cred|auth|salt|cookie|session")
_NAME = re.compile(rf"(?i)(?<![\w.-])[\w.-]{{0,80}}?(?:{_NAME_PART.pattern})(?:[.-]?\w){{0,80}}+")
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LINE_NUMBER = re.compile(r":\d+\b")  # As in password.py:12.

# Names are matched as their words, in small letters and joined by spaces.
_DESCRIBES_A_SECRET = re.compile(
    r"\b(field|file|filename|path|dir|url|uri|endpoint|name|label|prompt|type|kind|length|len|size"
    r"|env|var|header|error|message|msg|help|text|template|regex|re|pattern|prefix|format|hasher"
    r"|validator|class|form|view|backend|policy|mode|method|algorithm|count|timeout|required"
    r"|enabled|allowed|iteration|round|expiry|ttl|second|minute|hour|day"
    r"|reset|change|strip|split|encode|decode|startswith|endswith|replace|get)s?$"
)
_PASSWORD_NAME = re.compile(
    r"pass ?(word|wd|phrase|code)|secrets?\b|\bcredentials?\b|\w (pass|pwd?)$|^pwd?$"
    r"|(api|access|private|signing|encryption|auth|licen[cs]e|master|account|app|aes) ?keys?\b"
    r"|(jwt|hmac|sign|crypto?|cipher) ?keys?\b"
)
_TOKEN_NAME = re.compile(r"token$|^pass$|\b(auth|authorization|creds)$")
_DOUBTFUL_NAME = re.compile(r"(key|token|salt|cookie|session|auth)s?\b")

# The more ordinary a name is, the more its value has to look like a secret.
_ANY_VALUE = re.compile(r"\s*+\S")
_WORDLIKE_VALUE = re.compile(r"(?=\W*+\w).{6}", re.DOTALL)
_MIXED_VALUE = re.compile(r"(?=\S*+$)[A-Za-z_]*+[^A-Za-z_]")
_NO_KEYWORD = re.compile(r"(?=\D*+\d)(?=[^A-Za-z]*+[A-Za-z])[^\s{}]{6,}+$")
_KEYLIKE_VALUE = re.compile(
    r"\s*+(?![a-z\d]++(?:[._][a-z]++){2})(?=\D*+\d)(?=[^A-Za-z]*+[A-Za-z])[^\s{}]{10,}+$"
)
_PLACEHOLDER = re.compile(r"\$?\{\{?[\w. ]*+\}?\}|\$[A-Z_]++|%\(?\w*\)?s|<[\w -]++>|\*++|\.\.\.")
_ROUTE = re.compile(r"(?:/[a-z_-]++\d?){2,}+/?")

_ASSIGNMENT = re.compile(
    r"""(?x)
    (?:\\?["'`][\])]?)?(?:\[\w{0,20}\])?
    (?:[ \t]{0,40}\??:[ ]?[\w.&'|?<>\[\] ]{1,60}?(?:,[\w ]{1,30}\][ ])?(?<=[ \]])(?==)
      | :[ ]?(?:str|[sS]tring)(?==) | [ ](?:string|\[\]byte))?
    [ \t]{0,80}+
    (?P<operator>[!=]==?|=>|(?:\|\||\?\?|[:?+])?=|:-|:(?!:)|\|\||\?\?|\?:|or\b
      |\{[ ]get;[ \w;]{0,20}\}[ ]=)
    (?P<gap>[ \t]{0,80}+)
    """
)
# Other ways to pass a value: a setter, a pair of arguments, a macro, an attribute or prose.
_PASSED = re.compile(
    r"""(?x)
    (?: \( | ["'][ ]value= | ["'],\s{0,80}["']?value["']?:[ ]?
      | ["'],\s{0,80}(?:default(?:_?[vV]alue)?[ ]?[=:][ ]?)?
      | [ \t]{1,40}(?:is[ ])? )
    (?=[bLr@]?["'] | %[qQ]\W | <<[~-])
    """
)
# A comparison with the literal first, up to the name: `"x" == name`, `"x".equals(name)` or
# `equals("x", name)`.
_COMPARED_LITERAL = re.compile(
    r"""(?xi)
    (?P<call>(?:equals?|cmp|compare\w{0,9})\([ ]?b?)?
    (?P<quote>["'`])(?P<secret>(?:\\.|(?!(?P=quote))[^\\\n])++)(?P=quote)
    (?(call),|(?:\s*+[!=]==?|\s*+\.(?:\w{0,9}equals?\w{0,10}|eql|compareTo)\??[( ]))
    \s*+(?:[\w.$@&*]|->|[(\[]["':]?)*+\Z
    """
)
_PASSED_UNQUOTED = re.compile(
    r">(?P<element>[^<\s][^<\n]{0,200})</|(?:[ ]is)?[ ](?P<word>[^\s\"'<$-][^\s\"']{0,200})"
)
# A colon before one of these opens a block, or is the last character of a docstring.
_BLOCK_EDGES = ("\n", '"""\n')
# In a prompt such as `ask("Password: ")` the quote that follows closes a string.
_ENDS_A_STRING = re.compile(r"""["'](?:\)+[;:]?$|, | \+ | % |\.format\()""", re.MULTILINE)
# Ruby quotes with any mark after `%q`. Brackets nest.
_BRACKETED = "|".join(
    rf"(?<=\{left})(?:\\.|\{left}(?:[^\{left}\{right}]*+\{right})?|[^\{left}\{right}\\]++){{0,99}}+"
    for left, right in ("()", "[]", "{}", "<>")
)
_PERCENT_LITERAL = rf"""
    %(?:[qQw]|(?=[({{])(?!\(\w++\)s))(?P<mark>[^\w\s"',;)])
    (?P<marked>{_BRACKETED}|(?:\\.|(?!(?P=mark)).)*+).?
"""
_HERE_DOCUMENT = r"""
    <<[<~-]?["'`]?(?P<tag>[A-Za-z_]\w{0,40}+)[^\n]{0,80}+
    (?P<lines>(?:\n(?![ \t]*+(?P=tag)\b)[^\n]*+){1,100})
"""
_TOKEN = re.compile(
    f"(?xs){_PERCENT_LITERAL}|{_HERE_DOCUMENT}"
    + r"""
    | (?P<triple>\"\"\"|\'\'\')(?P<long>.*?)(?:(?P=triple)|\Z)
    | \\(?P<escaped>["'])(?P<inner>[^\\\n]*+)\\(?P=escaped)
    | (?P<quote>["'`])(?P<short>(?:\\.|(?!(?P=quote))[^\\\n])*+)(?P=quote)?
    | \\\n | :: | [bBrRuUfFL]{1,2}\#{0,9}(?=["']) | [\w.%]{1,80}+["']? | [^ \t]
    """
)
# What comes before a literal that says where a secret is kept, or how it is handled.
_BEFORE_A_LABEL = re.compile(
    r"(?i)(?:[\w\])]\[|(?:\b(?:(?:\w*_)?get\w*|\w*env|expect|next\w*|compile|var|config|fetch|pop|input|prompt|ask|_|[lr]?strip"
    r"|split|join|(?:en|de)code|replace|open|\w+with|\w*field|\w*option|\w*argument))\(\s*"
    r"|(?<!default)(?<!value)(?<=\w)=)[a-z]?$"
)
_BARE_VALUE = re.compile(r"(?P<word>[^\s\"'`,;(){}\[\]]{1,200}+)(?P<rest>[^\n\"'`]{0,200})")
_BLOCK_VALUE = re.compile(r"[|>][+-]?\n(?P<lines>([ \t]++)[^\n]*+(?:\n\2[^\n]*+){0,100})")
_CODE_WORD = re.compile(
    r"""(?x)
    [$&*@<!].* | \W+ | [A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)+[?!]? | \w+<.*
    | (?:[A-Z][a-z]+)*(?:Str|String|Token|Key|Type|Secret|Password|Credentials?|Auth|Bytes)\??
    | (?i:str|string|bytes|int|bool|boolean|number|any|object|unknown|undefined|none|null|nil
      |true|false|self|this|new|await|not|return|raise|pass|lambda|the|an?|if|optional|required
      |bearer|basic)\??
    """
)


def named_secrets(text: str) -> Iterator[Span]:
    for name in _names_in(text):
        if not _LINE_NUMBER.match(text, name.end()) or "." not in name[0]:
            yield from _values_of(name)


def _names_in(text: str) -> Iterator[re.Match[str]]:
    """The names that may be a secret's. Searching for a keyword first is much quicker."""
    lower_case = lowered(text)
    position = 0
    while part := _NAME_PART.search(lower_case, position):
        name = _NAME.search(text, max(position, text.rfind(" ", position, part.start())))
        if name is None:
            return
        yield name
        position = name.end()


def _values_of(name: re.Match[str]) -> Iterator[Span]:
    shape = _shape_of_secret(name[0])
    if shape is None:
        return
    text = name.string
    compared = _COMPARED_LITERAL.search(
        text, max(0, name.start() - _LONGEST_COMPARISON), name.start()
    )
    if compared:
        yield from _fitting(text, [compared.span("secret")], _shape_in_comparison(shape))
    if assignment := _ASSIGNMENT.match(text, name.end()):
        if assignment["operator"].startswith(("==", "!=")):
            shape = _shape_in_comparison(shape)
        if assignment[0].strip() == ":" and text.startswith(_BLOCK_EDGES, assignment.end()):
            return
        spans = _unquoted_value(name, assignment) or list(_literals(text, assignment.end()))
    elif passed := _PASSED.match(text, name.end()):
        if "," in passed[0] and not passed[0].rstrip().endswith(":"):
            shape = _shape_in_pair(name, shape)
        spans = list(islice(_literals(text, passed.end()), 1))
    elif unquoted := _PASSED_UNQUOTED.match(text, name.end()):
        word = unquoted["word"]
        is_prose = word and shape is _ANY_VALUE and _has_digit_and_letter(word)
        is_stated = not word or is_prose or name[0].startswith("--")
        spans = [unquoted.span("word" if word else "element")] if is_stated else []
    else:
        return
    yield from _fitting(text, spans, shape)


def _fitting(text: str, spans: Sequence[Span], shape: re.Pattern[str]) -> Iterator[Span]:
    for start, end in spans:
        is_harmless = any(form.fullmatch(text, start, end) for form in (_PLACEHOLDER, _ROUTE))
        if shape.match(text, start, end) and not is_harmless:
            yield start, end


def _shape_of_secret(name: str) -> re.Pattern[str] | None:
    """What a value given to this name must look like to be hidden."""
    words = " ".join(_WORDS.findall(name)).lower()
    if not _DESCRIBES_A_SECRET.search(words):
        if _PASSWORD_NAME.search(words):
            return _ANY_VALUE
        if _TOKEN_NAME.search(words):
            return _WORDLIKE_VALUE
    return _KEYLIKE_VALUE if _DOUBTFUL_NAME.search(words) or _PASSWORD_NAME.search(words) else None


def _shape_in_comparison(shape: re.Pattern[str]) -> re.Pattern[str]:
    """Parsers compare tokens with keywords."""
    return _NO_KEYWORD if shape is _WORDLIKE_VALUE else shape


def _shape_in_pair(name: re.Match[str], shape: re.Pattern[str]) -> re.Pattern[str]:
    """Two strings side by side may be a variable and its default, or just a list of names."""
    if shape is _ANY_VALUE:
        is_first_argument = name.string.endswith("(", 0, max(name.start() - 1, 0))
        return shape if is_first_argument else _MIXED_VALUE
    return shape if name[0].isupper() else _KEYLIKE_VALUE


def _literals(text: str, start: int) -> Iterator[Span]:
    """The contents of the strings in the expression that starts here."""
    if _ENDS_A_STRING.match(text, start):
        return
    depth = 0
    previous = "="
    for token in islice(_TOKEN.finditer(text, start), _MOST_TOKENS):
        if token["triple"] and previous.endswith(("'", '"')):
            return  # Straight after a string, these quotes close a docstring.
        if token.lastgroup:
            before = text[max(start, token.start() - 40) : token.start()]
            is_key = depth > 0 and text.startswith(":", token.end())
            if not is_key and not _BEFORE_A_LABEL.search(before):
                yield max(map(token.span, ("long", "inner", "short", "marked", "lines")))
        elif token[0].endswith(("'", '"')):
            return  # A quote straight after a word is an apostrophe, or closes an outer string.
        depth += (token[0] in "([{") - (token[0] in ")]}")
        ends_line = token[0] == "\n" and previous not in "=+"
        if depth < 0 or (depth == 0 and (ends_line or token[0] in (",", ";", "#", ":"))):
            return
        previous = token[0]


def _unquoted_value(name: re.Match[str], assignment: re.Match[str]) -> list[Span]:
    """A value as configuration files, shells and prose give it, told apart from code."""
    text, operator = name.string, assignment["operator"]
    if block := _BLOCK_VALUE.match(text, assignment.end()):
        return [block.span("lines")]
    value = _BARE_VALUE.match(text, assignment.end())
    if not value or operator not in ("=", ":", ":-", ":=", "?="):
        return []
    word, rest = value["word"], value["rest"].rstrip()
    opens_line = text[max(name.start() - 1, 0) : name.start()] in ("", "\n")
    is_tight = operator != ":" and not assignment["gap"]
    is_prefix = len(word.rstrip("#")) <= 2 and text.startswith(("'", '"'), value.end("word"))
    is_setting = opens_line and is_tight and name[0].isupper()
    if is_prefix or word.startswith("<<") or (re.match(r"%[qQw]\W", value[0]) and not is_setting):
        return []  # A literal starts here.
    if is_setting and not re.match(r"\$|[\w.]+[(\[]", value[0]):
        return [value.span()]
    if _CODE_WORD.fullmatch(word.rstrip(".:")) or rest.startswith(("(", "[", "{")):
        return []
    if _has_digit_and_letter(word) or not re.fullmatch(r"[\w.:]+", word):
        return [value.span("word")]
    # Shell defaults and connection strings end a value with punctuation, just as code does.
    if operator == ":-" or (is_tight and name[0][0].isupper() and rest.startswith(";")):
        return [value.span("word")]
    is_code = "_" in word or word == name[0] or re.search(r"[,;(){}\[\]=|:]", rest)
    is_sentence = rest and (word.istitle() or _NAME.match(word))
    if is_code or is_sentence or not (operator == ":" or is_tight or opens_line):
        return []
    return [value.span() if operator == ":" else value.span("word")]


def _has_digit_and_letter(word: str) -> bool:
    return any(map(str.isdigit, word)) and any(map(str.isalpha, word))
