"""The words that announce a credential, in the languages that notes are commonly kept in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.text.credentials.shapes import pattern_of


class Label(NamedTuple):
    stem: str
    """A literal in lower case, which is searched for first."""
    ending: str
    kind: str
    """Of the value. "login" announces several values, of which only some are secret."""


def _labels(kind: str, spellings: str) -> list[Label]:
    """Each spelling is a stem, and after a `~` the expression that has to follow it."""
    return [Label(stem, ending, kind) for stem, _, ending in (s.partition("~") for s in spellings.split())]


LABELS = (
    Label(
        "pass",
        "(?:w[oö]rt(?:er)?|(?:word|phrase|code|ord)s?|wd|(?<=de pass)e|(?<![a-z]pass)|(?<=dbpass))",
        "password",
    ),
    Label(
        "phrase", "(?:(?<=seed.phrase)|(?<=recovery.phrase)|(?<=secret.phrase)|(?<=pass.phrase))", "password"
    ),
    Label("kata sandi", "", "password"),
    Label("mật khẩu", "", "password"),
    Label("كلمة ال", "(?:مرور|سر)", "password"),
    Label("رمز عبور", "", "password"),
    *_labels(
        "password",
        "pw~(?<![a-z]pw)d? mdp~(?<![a-z]mdp) wachtwoord~(?:en)? kennw~(?:ort|örter) contrase~(?:[ñn]a|nya)s? "
        "senha~(?<![a-z]senha)s? hasł~[oa] heslo lösenord adgangskode salasana jelszó lozinka "
        "şifre~(?:si|m|ler)? parol~[aă](?:sı)? парол~(?:[ьяеи]|ем|ей|ь?а) κωδικός סיסמ~[הא] पासवर्ड รหัสผ่าน "
        "密码 密碼 口令 授权码 助记词 パスワード パスフレーズ 비밀번호 비번 패스워드",
    ),
    Label("pin", "(?<![a-z]pin)(?:[ _-]?code| number|码|碼|s)?", "PIN"),
    Label("пин", "(?<![а-я]пин)(?:[ -]?код)?", "PIN"),
    Label("暗証番号", "", "PIN"),
    *_labels("token", "token~s? 令牌 токен~(?:а|ом|ы)? トークン 토큰"),
    *_labels("secret", "secret~[so]? geheim секрет~ы? 密钥 秘钥 密鑰 clave~s?"),
    *_labels("key", "key~s? sleutel~s? ключ~и? schlüssel clé~s? chave~s? chiave キー"),
    *_labels(
        "login",
        "cred~(?:entials?|s|enciales|enciais|enziali) log~(?:ins?|gegevens) zugangsdaten identifiants "
        "доступы учётные~.данные учетные~.данные 凭据 凭证 認証情報",
    ),
)
_WORD_END = "(?![a-zа-яà-ÿ])"
QUALIFIER = (
    r"(?:[_-](?:prod|production|dev|test|staging|base|value|old|new|\d{1,2})| ?[(（][^()（）\n]{1,40}[)）]"
    r"| (?:for|of|voor|van|для|от|к|für|zum|del?|d[uoai]|pour|para|per|dla)(?: [\w.@'-]{1,30}+){1,3}?"
    r"|[ -]api| бота| доступа)?"
)
ARROW = r"(?:[→⇒➜➔⟶➡]\ufe0f?|-{1,2}>|=>)"
# The name of a field that stands among credentials and holds none.
PUBLIC_FIELD = (
    r"(?<![a-z])(?:user(?:name)?|login|account|e-?mail|host(?:name)?|server|url|ip|port|id|ssid|name|path|file"
    r"|owner|region|version|model|database|db|bucket|project|repo|branch|commit|date|updated|changed|rotated"
    r"|rotation|expires|policy|rules?|length|hash(?:ing)?|algorithm|manager|store|storage|location|status|type"
    r"|method|format|auth|reset|notes?|fingerprint|public(?: key)?|item|entry|tool|field|limit|scopes?"
    r"|benutzer(?:name)?|usu[aá]rio|utilisateur|gebruiker|логин|用户名?|账号|地址)[*`\"' ]*+$"
)
_GRAMMAR = (
    "a an the is are was were be been has have not no in on at of to for from with by as and or but if it "
    "its this that my your our their his her only never always must should will can do does when via per "
    "all any im der die das und ist nicht wie beim en el la los del le les du dans est de het een van "
    "niet na em um nel il di w v under behind inside near after before during now yet still "
)
# What people write when they say where a password is, or what it has to be like.
_WHEREABOUTS = (
    "see ask same stored saved kept lives written sent set use uses used using check run enter entered "
    "prompted required needed none unknown unchanged changed rotated generated protected encrypted provided "
    "vault keychain keyring manager bitwarden 1password keepass lastpass env file password passphrase "
    "characters chars words digits minimum min least rotate every pass op bw gopass cat echo security "
    "siehe steht ver voir zie tresor"
)
GRAMMAR, WHEREABOUTS = frozenset(_GRAMMAR.split()), frozenset(_WHEREABOUTS.split())


class Searched:
    """A text in lower case, in which each literal is sought only once."""

    def __init__(self, text: str) -> None:
        # The dotted capital I is the one letter whose lower case is longer, which would shift every offset.
        self.lower = text.replace("İ", "I").lower()
        self._narrow = self.lower.encode("ascii", "replace").decode()  # One byte a letter is faster.
        self._places: dict[str, list[int]] = {}

    def matches(self, stem: str, ending: str) -> list[re.Match[str]]:
        """A hook compiles only the expressions whose stems its text holds."""
        if not (places := self.places(stem)):
            return []
        match_at = pattern_of(stem + ending).match
        return [match for at in places if (match := match_at(self.lower, at))]

    def places(self, stem: str) -> list[int]:
        if stem not in self._places:
            text = self._narrow if stem.isascii() else self.lower
            places = self._places[stem] = []
            # One character is found several times faster than a word, and rules out a whole script.
            at = text.find(stem) if max(stem) in text else -1
            while at >= 0:
                places.append(at)
                at = text.find(stem, at + len(stem))
        return self._places[stem]

    def labels(self) -> Iterator[tuple[Label, list[re.Match[str]]]]:
        """Each label that the text holds, with its places."""
        for label in LABELS:
            # Scripts from Thai onward need no space after a word.
            ending = label.ending if label.stem[0] > "\u0e00" else label.ending + _WORD_END
            if found := self.matches(label.stem, ending):
                yield label, found
