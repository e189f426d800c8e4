"""Credentials that only their surroundings give away. Every value is invented; ⟦ ⟧ marks what must go."""

import re
import subprocess
import sys

import pytest

from curator.text.credentials import MASK, find_credentials, mask

OLD, NEW = "⟦Kv4marlin82⟧", "⟦Kv4tench19⟧"
BODY = "q7Lm2Xv9Rt4Kp8Zw3Nc6"
CHANGES = [
    *(f"Safe password: {OLD} {arrow} {NEW}" for arrow in ("→", "->", "=>", "⇒")),
    f"password: `{OLD}`→`{NEW}`",
    f"password: {OLD}->{NEW}",
    f"Password: {MASK} → ⟦marlin2026⟧",
    "Password: ⟦swordfish⟧ → ⟦barracuda⟧",
    "Changed the printer's password from ⟦Summer2025⟧ to ⟦Winter2026⟧.",
    "The password for the shed was ⟦hunter22⟧, now ⟦hunter23⟧",
    "Password: ⟦hunter23⟧ (previously ⟦hunter22⟧)",
    "Password rotated (old: ⟦hunter22⟧, new: ⟦hunter23⟧)",
    f"Replaced the password {OLD} with {NEW}",
    f"{NEW} is the new password, instead of {OLD}",
    f"Passwort von {OLD} auf {NEW} geändert",
    f"把路由器密码从{OLD}改成了{NEW}。",
    f"Сменил пароль с {OLD} на {NEW}",
    "Door PIN changed from ⟦4821⟧ to ⟦9934⟧",
    "Password: ⟦~~hunter22~~⟧ ⟦hunter23⟧",
    "Changed the password from `⟦swordfish⟧` to `⟦barracuda⟧`",
    "PIN: ⟦4821⟧ → ⟦9934⟧",
    f"Rotated the API key from ⟦{BODY}⟧ to ⟦{BODY[::-1]}⟧",
    f"Token: ⟦{BODY}⟧ → ⟦{BODY[::-1]}⟧",
    'Changed the passphrase from "⟦plum otter kiln⟧" to "⟦fig heron loom⟧"',
]
SPACES_AND_QUOTES = [
    "Disk passphrase: ⟦plum otter kiln fennel⟧",
    "Passphrase: ⟦plum otter kiln⟧ → ⟦fig heron loom⟧",
    "- **Passphrase:** `⟦plum otter kiln⟧` (for the backup)",
    "The passphrase is ⟦plum otter kiln fennel⟧.",
    "Passphrase: ⟦my otter has nine kilns⟧",
    "Wi-Fi password: ⟦correct horse battery staple⟧",
    "Password: ⟦Blue Heron 42⟧",
    "Seed phrase: ⟦" + " ".join(["plum otter kiln fennel"] * 3) + "⟧",
    "App password: ⟦wkqz ptnd xhvb rmcj⟧ for the mail client",
    "app password ⟦wkqz ptnd xhvb rmcj⟧",
    "MAIL_PASSWORD=⟦wkqz ptnd xhvb rmcj⟧",
    'Password: ⟦Kv4"marlin82⟧',
    "Password: ⟦Kv4'mar`lin\\82⟧",
    '{"password": "⟦Kv4\\"marlin82⟧", "a": 1}',
    "password = '⟦Kv4''marlin82⟧'",
    "Password: ``⟦Kv4`marlin82⟧``",
]
LAYOUTS = [
    f"- Shed password:\n  - {NEW}\n- Rack: unit12b",
    "- Shed password\n  - ⟦marlin2026⟧",
    "- Passwords:\n  - shed: ⟦marlin2026⟧\n  - attic: `⟦tench-77⟧`\n- Rack: unit12b",
    "Password:\n⟦marlin2026⟧\n\nunit12b",
    "**Password:**\n\n```\n⟦marlin2026⟧\n```\n",
    "- Passphrase:\n  - ⟦plum otter kiln fennel⟧",
    f"- API key:\n  - ⟦{BODY}⟧",
    "- Door PIN:\n  - ⟦4821⟧",
    f"## Passwords\n\n- Shed: {NEW}\n### Home\n- Attic — ⟦marlin2026⟧ (new)\n## Racks\n- Top: unit12b",
    "## 🔑 Passwords\n- Shed: ⟦swordfish⟧\n- User: marlin2026",
    f"## Credentials\n- Shed: ida / ⟦marlin2026⟧\n- Host: nas01box\n- The attic takes {NEW} for now",
    f"## API keys\n- Weather: ⟦{BODY}⟧\n- Maps: in the vault",
    "Passwords\n---------\n\n- Shed: ⟦hunter22⟧",
    "## Passwörter\n- Keller: ⟦marlin2026⟧",
    f"## Logins\n| Site | User | Value |\n|-|-|-|\n| shop | ida2026x | {NEW} |\n",
    f"| Site | User | Pass |\n|-|-|-|\n| shop | ida | {OLD} → {NEW} |\n",
    "| Disk | Passphrase |\n|-|-|\n| attic | ⟦plum otter kiln⟧ |\n",
    "| Site | Contraseña |\n|-|-|\n| shop | ⟦marlin2026⟧ |\n",
]
PAIRS = [
    "- Switch: admin / ⟦Kv4!marlin⟧",
    f"- Shell: ida@10.1.2.3 / {NEW}",
    f"- Films: ida / {NEW}",
    "- Mail: `ida@shop.test` / `⟦marlin2026⟧`",
    f"The switch takes admin/{NEW}.",
    f"(root:{NEW})",
    "- Films: Ida / ⟦Kv4!marlin82⟧",
    "Login: admin / ⟦swordfish⟧",
]
LABELS = "Passwort|WLAN-Kennwort|Contraseña del wifi|Mot de passe |Mot de passe\xa0|Senha Wi-Fi|Hasło"
LABELS += "|Şifre|Lösenord"
LABELS += "|Salasana|Heslo|Kata sandi|Mật khẩu|パスワード|비밀번호|كلمة المرور|पासवर्ड|Clave|Parola"
LANGUAGES = [
    *(f"{label}: ⟦marlin2026⟧" for label in LABELS.split("|")),
    *("Das Passwort lautet ⟦marlin2026⟧.", "La contraseña es ⟦marlin2026⟧", "パスワードは⟦marlin2026⟧です"),
]
COMMANDS = [
    "PGPASSWORD=⟦marlin2026⟧;psql shop",
    "PGPASSWORD=⟦marlin2026⟧ psql shop main",
    "export DB_PASSWORD=⟦marlin2026⟧&& make up",
    "Server=db;Password=⟦marlin2026⟧;Database=shop",
    "restic --password ⟦marlin2026⟧ backup home photos",
    f'read -p "User: " name; login --password "{NEW}"',
]
QUIET = [
    'read -sp "Shop password: " SHOPPW; export SHOPPW; restore "$DUMP"',
    "read -r -s -p 'Password:' answer1 && echo 'thanks'",
    "read -s -p Password: SHOPPW",
    'printf "Password: "; read -s answer; echo "done"',
    'word = getpass.getpass("Password: "); connect("shop")',
    "word = input('API key: ').strip('x1y2z3')",
    '$password = Read-Host "Password" -AsSecureString',
    "var password = Console.ReadLine();",
    "set /p PASSWORD=Enter it now",
    'echo "Password: $answer" | tee "log"',
    "password: !secret shed",
    "PASSWORD_TIMEOUT=300000",
    "password_digest: Digest::SHA256.hexdigest(word)",
    "password:\n  type: string\n  minLength: 12\n",
    "db:\n  password:\n  host: nas01box\n",
    "Passphrase: stored in the team vault",
    "Passphrase: same as the laptop",
    "Password: ask Ida first",
    "Password: managed elsewhere entirely",
    "Changed the password from optional to required",
    "The password is not known to anyone",
    "Passwort: steht im Tresor",
    "App password: xxxx xxxx xxxx xxxx",
    "Changed the password hash from SHA-256 to argon2id",
    "Changed the password on 2026-03-01 from 10.0.0.12",
    "The password form uses OAuth2Client and Base64Encoder since 4e1f9ab07c",
    "## Credentials\nKeep them out of chat.\n- Storage: keychain\n- Deploy: config/deploy2.env\n"
    "- Cloud: us-east-1\n"
    "- Shop: `SHOP_TOKEN_2`\n- Rotate quarterly\n- Stages: staging / production\n- Mail: OAuth2\n- a/b\n",
    "## Passwords\n- Never share them with anyone\n- Manager: Bitwarden\n- Length: 16+\n",
    "## Password reset flow\n- Ticket: shop1234\n",
    "## Design tokens\n- Accent: x7kq29mz41ab\n",
    "- Models: Qwen2.5 / GPT4o-mini, x86_64 / ARMv8, input / output, src / build2",
    "- See admin/Login2fa.tsx and /root/Kv4marlin82",
    "- Roles: admin / editor",
    "- Contact: ida@shop.test / 0612345678",
    'pattern = r"(secret|password|passwd|api_key)[:=]"',
    "```sh\n# Set the password\npasswd ida\n```\n\n- Rack: unit12b\n",
    '## Credentials\n```yaml\nuses: actions/checkout@v4\nrole: "arn:aws:iam::123456789012:role/ci"\n```\n',
]


@pytest.mark.parametrize("marked", [*CHANGES, *SPACES_AND_QUOTES, *LAYOUTS, *PAIRS, *LANGUAGES, *COMMANDS])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_values_go_and_nothing_else(marked, line_end):
    marked = marked.replace("\n", line_end)
    masked = re.sub("⟦.*?⟧", MASK, marked)
    assert mask(re.sub("[⟦⟧]", "", marked)) == masked
    assert find_credentials(masked) == []


@pytest.mark.parametrize("text", QUIET)
def test_a_question_a_reference_or_prose_is_left_alone(text):
    assert mask(text) == text


def test_a_redaction_takes_both_values_and_spares_a_command_that_asks(tmp_path):
    asking = '\n## Restore\n\n```sh\nread -sp "Shop password: " SHOPPW; restore "$DUMP"\n```\n'
    marked = f"# Memory\n\n- Safe password: {OLD} → {NEW}\n\n## Passwords\n\n- Shed: ⟦marlin2026⟧\n{asking}"
    (tmp_path / "MEMORY.md").write_text(re.sub("[⟦⟧]", "", marked))
    command = [sys.executable, "-m", "curator", "apply", "--all", "--workspace", str(tmp_path)]
    subprocess.run(command, check=True, capture_output=True)
    assert (tmp_path / "MEMORY.md").read_text() == re.sub("⟦.*?⟧", MASK, marked)
