"""Every value here is invented. Vendors' tokens are put together at run time, to keep scanners quiet."""

import random
import subprocess
import sys

import pytest

from curator.text.credentials import MASK, find_credentials, mask, masked_spans

BODY = "q7Lm2Xv9Rt4Kp8Zw3Nc6Hy1Bd5Fg0Js7Ua2E"
WORD = "Tr0mbone-77"
KEY = "-----BEGIN " + "RSA PRIVATE KEY-----"
KEY_END = "-----END " + "RSA PRIVATE KEY-----"

TOKENS = [
    *(prefix + BODY for prefix in ("sk-", "sk-ant-api03-", "sk_live_", "ghp_", "github_pat_", "glpat-")),
    *(prefix + BODY for prefix in ("xoxb-", "AIza", "hf_", "npm_", "123456789:AA")),
    "AKIA" + BODY[:16].upper(),
    f"eyJ{BODY}.eyJ{BODY}.{BODY}",
]
PASSWORD_PLACES = [
    *("Password: {}", "- **Password:** {}", "- **Password**: `{}`", "Password (prod): {}.", "DB_PASS={}"),
    *("password for the NAS: {}", '{{"password": "{}", "a": 1}}', '{{\\"password\\":\\"{}\\"}}'),
    *("export DB_PASSWORD='{}'", "run --password {} -v", "run --password={}", "The password is {}, I think"),
    *("Set the password to {}", "| Password | {} |", "user: sam, pass: {}", "İİİ password: {}"),
    *("密码：{}，请保存", "密码是{}。", "Пароль: {}", "пароль от роутера — {}", "Het wachtwoord is {}"),
    *("postgres://shop:{}@db.internal/shop", "redis://:{}@cache", "curl -s -u sam:{} https://a.test"),
    *(
        "Login: sam / {}",
        "- Router login: sam | {}",
        "- **Account:** `sam@shop.test` / `{}`",
        "NAS login is admin/{}.",
        "账号：sam / {}，好",
    ),
    *(
        "credentials for the shop (sam / {})",
        "Логин: sam / {}",
        "Inloggen met sam / {}",
        "| login | sam / {} |",
    ),
    *(
        "Username/password: sam / {}",
        "Logged in as sam / {} today",
        "creds: sam:{}",
        "Login works (sam / {})",
        "账号/密码：sam / {}",
    ),
    *("sshpass -p '{}' ssh nas", "mysql -u root -p{} shop"),
    "| Host | Password | Note |\n|---|---|---|\n| nas | `{}` | Rack-12b |\n",
]
TOKEN_PLACES = [
    *("API key: {}", "apiKey = '{}'", "SHOP_TOKEN={}", "client_secret: {}", "run --api-key {}", "Токен: {}"),
    *("Authorization: Bearer {}", "Authorization: Basic {}", "https://a.test/?token={}&page=2", "密钥：{}"),
    *("API-sleutel: {}", "https://hooks.slack.com/services/{}", "Service | Token\n--- | ---\nshop | {}"),
]
PIN_PLACES = [
    *(
        "PIN: {}",
        "- **Door PIN:** `{}`",
        "The SIM pin is {}.",
        "pin code {}",
        "CARD_PIN={}",
        "Card PIN {}, keep",
    ),
    *(
        "PIN for the bike lock: {}",
        "Пин-код: {}",
        "PIN码是{}",
        "Pincode: {}",
        "| Card | PIN |\n|-|-|\n| a | {} |",
    ),
]
QUIET = [
    *(
        "login / signup",
        "gh login sam | sha256sum2x",
        "Login: OAuth2 / SAML2",
        "account: acme/shop-v2",
        "Account: Sam / 80012345",
        "pin 13",
    ),
    *("AWS account: prod / us-east-1", "login: /api/v2/auth", "Login: sam / <password>", "spin: 48213"),
    *(
        "Account: sam@a.test / sam2@b.test",
        "Login: Google / GitHub",
        "account usage: 120 / 500GB",
        "PIN: ****",
    ),
    *("Login: sam / $NAS_PASS", "Account: Team / iPhone15", "login: v2.1 / v2.2", "login: src/Login2.tsx"),
    *(
        "Pin to 2024.1",
        "pin 2026-03-01",
        "pinned: 48213",
        "We pin 1234 packages",
        "PIN changed 2026",
        "pin: 1.2.3",
    ),
    *("Delhi, PIN code 110001", "Pin to 2024", "login: https://a.test/Xy12ab", "account: Pro / $20/month"),
    *("token limit: 200000", "max_tokens: 200000", "Token: 128k", "The token is expired", "key: value"),
    *("Password: required", "Password: stored in the vault", "password: see 1Password", "Password: ****"),
    *("Password: <your password>", "password=$DB_PASSWORD", "password: ${DB_PASSWORD}", "PWD=/srv/shop"),
    *("Token: ~/.config/deploy/token", "secret: config/secrets.yaml", "API key: OPENAI_API_KEY"),
    *("api_key = os.environ['KEY']", "token = process.env.TOKEN", "API key: your-api-key-here"),
    *("Fixed the token: 4e1f9ab", "commit 4e1f9ab07c1d22e85f3b6a9d0c4e7f1a2b3c5d6e", "sk-" + "x" * 30),
    *("sk-learn-upgrade-notes-2026-03", "task-" + BODY, "Public key: " + BODY, "next_page_token=" + BODY),
    *("All tests pass: 12/12-green", "bypass: rule-17b", "Password: 12+ characters", "Key: SHOP-1234"),
    *("postgres://user:password@host/db", "https://a.test:8443/@sam", "Bearer authentication is on"),
    *("密码：已修改", "Пароль: изменён", "Wachtwoord: onbekend", "Password changed: 2026-03-01"),
    *("| Password | Last-changed |\n|---|---|\n", "Password:\n- nas-01 is next", f"{KEY} starts a key"),
    *(
        "password = self.read_login(url)",
        "password: Optional[str]",
        "password = answer",
        "token = getToken()",
    ),
    *("Token: 0x" + "ab12" * 10, "password: `pass show nas`", f"Password: {MASK}", "secret: shop-db-login"),
]


@pytest.mark.parametrize("token", TOKENS)
def test_vendor_token_needs_no_label(token):
    assert mask(f"Tried ({token}) twice.") == f"Tried ({MASK}) twice."


@pytest.mark.parametrize(
    ("place", "value"), [*((p, WORD) for p in PASSWORD_PLACES), *((p, BODY) for p in TOKEN_PLACES)]
)
def test_only_the_value_is_masked(place, value):
    assert mask(place.format(value)) == place.format(MASK)
    assert [found.certain for found in find_credentials(place.format(value))] == [True]
    assert find_credentials(place.format(MASK)) == []


@pytest.mark.parametrize("place", PIN_PLACES)
@pytest.mark.parametrize("digits", ["4821", "04821937"])
def test_a_pin_is_masked(place, digits):
    assert mask(place.format(digits)) == place.format(MASK)


@pytest.mark.parametrize("password", ["admin", "sunflower7", "482193"])
def test_a_weak_password_beside_its_user_is_masked_but_uncertain(password):
    assert mask(f"Router login: admin / {password}") == f"Router login: admin / {MASK}"
    assert not find_credentials(f"Router login: admin / {password}")[0].certain


@pytest.mark.parametrize("text", QUIET)
def test_look_alike_is_quiet(text):
    assert find_credentials(text) == []


@pytest.mark.parametrize("text", ["Password: swordfish", 'passphrase = "plum horse staple"'])
def test_plain_words_are_masked_but_uncertain(text):
    assert [found.certain for found in find_credentials(text)] == [False]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\n  > "])
def test_private_key_keeps_its_lines(end):
    text = end.join([KEY, BODY, BODY, "Ab==", KEY_END, "After"])
    assert mask(text) == end.join([KEY, MASK, MASK, MASK, KEY_END, "After"])


def test_private_key_in_json_or_cut_short():
    assert mask(f'"{KEY}\\n{BODY}\\n{BODY}\\n{KEY_END}"') == f'"{KEY}\\n{MASK}\\n{KEY_END}"'
    assert mask(f"{KEY}\n{BODY}\n\nThen we left.") == f"{KEY}\n{MASK}\n\nThen we left."


def test_known_values_are_masked_anywhere_even_when_they_overlap():
    assert mask("a abc-123-xyz b", ["abc-123", "123-xyz", ""]) == f"a {MASK} b"


def test_spans_rebuild_the_masked_text():
    chance = random.Random(7)
    pieces = [*TOKENS, *QUIET, *(place.format(WORD) for place in PASSWORD_PLACES), KEY, BODY, WORD]
    for _ in range(300):
        text = "".join(chance.choice(pieces) + chance.choice(["", " ", "\n", "\r\n"]) for _ in range(6))
        spans, masked = masked_spans(text, [WORD]), mask(text, [WORD])
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(set(edges))
        for start, end in reversed(spans):
            assert not {"\r", "\n"} & set(text[start:end])
            text = text[:start] + MASK + text[end:]
        assert text == masked and WORD not in masked


def test_imports_only_the_standard_library():
    code = (
        "import sys; before = set(sys.modules); import curator.text.credentials, curator.hosts\n"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["curator"]
