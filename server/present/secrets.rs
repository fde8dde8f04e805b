//! Masks tokens, passwords and URL credentials in text that is made for sharing.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

const MASK: &str = "***";

/// A quoted or bare value. The closing quote may have been cut off.
const VALUE: &str = r#"(?P<secret>"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|\\"[^"\n]*"?|[^\s"'`]+)"#;

/// One way in which secrets appear. The capture `secret` is masked.
struct Kind {
    /// Lower-case text, one of which any match holds. It spares most runs from compiling patterns.
    marks: &'static [&'static str],
    pattern: &'static str,
    confirm: fn(&Captures) -> bool,
    regex: OnceLock<Regex>,
}

const fn kind(marks: &'static [&'static str], pattern: &'static str, confirm: fn(&Captures) -> bool) -> Kind {
    Kind { marks, pattern, confirm, regex: OnceLock::new() }
}

static KINDS: [Kind; 11] = [
    // user:password@host, where the password may hold `@` or `/` but is not a port.
    kind(&["://"], r#"://(?P<secret>[^\s/:"']*:(?:[^\s/]*|\d*[^\s\d/][^\s@]*))@"#, |_| true),
    // token@host, or credentials that were cut off before their `@`.
    kind(&["http"], r"(?i)https?://(?P<secret>[^\s/]+@|[^\s/:]+:[^\s/]*…)", |_| true),
    kind(&["sig", "key=", "code="], r#"(?i)[?&;](?:[\w-]*signature|sig|key|code)=(?P<secret>[^\s&"'`]+)"#, |_| true),
    kind(
        &["pass", "pwd", "secret", "token", "key", "credential", "auth", "_pat"],
        r#"(?ix) (?P<key> [\w.-]* (?: pass(?:word|wd|phrase) | secret | token | credentials? | [_.-](?:pass|pwd|pat|auth)
            | (?:api|access|account|private|secret|signing|license|deploy|encryption|master)[_.-]?key )
            (?: [_-]?(?:value|base|base64|b64|\d+) )? )
            (?: \\?["'] )? (?P<sign> = | [\ \t]*(?:=>|:=|=|:)[\ \t]* ) VALUE"#,
        is_assigned_secret,
    ),
    kind(
        &["pass", "secret", "token", "key"],
        r"(?i)(?:^|\s)--?(?:[a-z-]*-)?(?:password|passwd|passphrase|storepass|keypass|secret|token|api-?key) +VALUE",
        |found| !found["secret"].starts_with(b"-") && !is_placeholder(&found["secret"]),
    ),
    kind(
        &["curl", "login", "sshpass", "mysql"],
        r"(?:\bcurl\b.*? (?:-u|--user|--proxy-user)[ =]?|(?:\blogin|\bsshpass)\b.*? -p ?|\bmysql\w* (?:.*? )?-p)VALUE",
        |found| !is_placeholder(&found["secret"]),
    ),
    kind(
        &["authorization", "bearer", "cookie"],
        r#"(?ix) (?: authorization["']?[:=]\ *["']? (?:(?:basic|bearer|token|digest|negotiate)\ +)? | \bbearer\ + | \bcookie:\ *[\w.-]+= )
            (?P<secret> [\w.~+/=%:-]{8,} (?:;\ [\w.-]+=[^\s;"']+)* )"#,
        |found| !found["secret"].iter().all(u8::is_ascii_lowercase),
    ),
    // Tokens that their issuers give a known form.
    kind(
        &["_", "-", "akia", "asia", "aiza", "eyj"],
        r"(?x) \b (?P<secret>
            (?: gh[pousr]_ | npm_ | hf_ | [sr]k_(?:live|test)_ ) [A-Za-z0-9]{20,}
          | (?: github_pat_ | dckr_pat_ | gl(?:pat|ptt|rt|dt|cbt)- | xox[abeprs]- | pypi-Ag | sk-(?:proj|ant)- | AIza ) [\w-]{16,}
          | sk-[A-Za-z0-9]{32,} | (?:AKIA|ASIA)[A-Z0-9]{16}\b | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]* )",
        |_| true,
    ),
    kind(
        &["hooks", "/t/"],
        r"(?:hooks\.slack\.com/services/|/api/webhooks/|://[^\s/]+/t/)(?P<secret>[\w/-]{20,})",
        |_| true,
    ),
    kind(&["private key"], r"(?s)BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?P<secret>.*?)(?:-----END|\z)", |_| true),
    // One line of a key's body, seen without the lines around it.
    kind(&[""], r"(?m)^[ \t]*(?P<secret>[A-Za-z0-9+/]{62,76}={0,2})$", |found| {
        let share = |class: fn(&u8) -> bool| found["secret"].iter().filter(|c| class(c)).count();
        share(u8::is_ascii_uppercase) >= 12 && share(u8::is_ascii_lowercase) >= 6
    }),
];

/// `text` with `***` in place of each secret. It keeps its number of lines.
pub fn mask(text: &str) -> Cow<'_, str> {
    replace(text, find(text))
}

/// Like [`mask`], for text made from parts of `origin`: a part may have lost what shows it to be a secret.
pub fn mask_derived<'a>(text: &'a str, origin: &str) -> Cow<'a, str> {
    // A shorter one would hit ordinary words.
    const SHORTEST: usize = 6;
    let known = find(origin).into_iter().flat_map(|secret| origin[secret].split(':'));
    let known: BTreeSet<_> = known.filter(|secret| secret.len() >= SHORTEST).collect();
    let repeats = known.into_iter().flat_map(|secret| text.match_indices(secret));
    replace(text, repeats.map(|(start, secret)| start..start + secret.len()).chain(find(text)).collect())
}

fn find(text: &str) -> Vec<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let kinds = KINDS.iter().filter(|kind| kind.marks.iter().any(|mark| lower.contains(mark)));
    kinds.flat_map(|kind| kind.find(text)).collect()
}

fn replace(text: &str, mut secrets: Vec<Range<usize>>) -> Cow<'_, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    secrets.sort_by_key(|secret| secret.start);
    let mut masked = String::new();
    let mut done = 0;
    for secret in secrets {
        if secret.start >= done {
            masked += &text[done..secret.start];
            masked += MASK;
        }
        masked.extend(text[done.max(secret.start)..done.max(secret.end)].matches('\n'));
        done = done.max(secret.end);
    }
    Cow::Owned(masked + &text[done..])
}

impl Kind {
    fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let regex = self.regex.get_or_init(|| {
            // Classes of bytes compile several times faster than those of Unicode.
            let pattern = self.pattern.replace("VALUE", VALUE);
            RegexBuilder::new(&pattern).unicode(false).build().expect("the pattern is valid")
        });
        let confirmed = regex.captures_iter(text.as_bytes()).filter(self.confirm);
        confirmed.filter_map(|found| {
            let range = found.name("secret")?.range();
            let whole = text.get(range.clone())?;
            let from_start = whole.trim_start_matches(['\\', '"', '\'']);
            let inner = from_start.trim_end_matches(['\\', '"', '\'', '@']);
            let start = range.end - from_start.len();
            (!inner.is_empty()).then_some(start..start + inner.len())
        })
    }
}

/// Tells `TOKEN=abc` and `password: abc` from `unexpected token: else` and `token = next()`.
fn is_assigned_secret(found: &Captures) -> bool {
    let (key, value) = (found["key"].to_ascii_lowercase(), &found["secret"]);
    if is_placeholder(value) || matches!(value, [b':' | b'=', ..]) {
        return false;
    }
    let is_quoted = matches!(value, [b'"' | b'\'' | b'\\', ..]);
    let is_word = value.iter().all(u8::is_ascii_lowercase) && value.len() < 16;
    match (&key[..], &found["sign"]) {
        (_, b"=") => true,
        _ if !is_quoted && value.contains(&b'(') => false,
        (b"token", _) => value.len() >= 20 || value.len() >= 8 && value.iter().any(u8::is_ascii_digit),
        // "tests.test_token: failed" has a name before its colon, and so has a variable.
        _ if is_word => key.ends_with(b"password") || !found["key"].iter().any(u8::is_ascii_lowercase),
        _ => true,
    }
}

/// A variable, a switch or a mask: the reader needs these, and they give nothing away.
fn is_placeholder(value: &[u8]) -> bool {
    let value = String::from_utf8_lossy(value);
    let value = value.trim_matches(['"', '\'', ',']);
    let is_variable = value
        .strip_prefix('$')
        .is_some_and(|name| name.starts_with(['{', '(']) || name.chars().all(|c| c.is_ascii_uppercase() || c == '_'));
    let words = ["true", "false", "on", "off", "yes", "no", "none", "null", "[secure]", "[masked]"];
    is_variable || words.iter().any(|word| value.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::{mask, mask_derived};

    /// What stands between `‹` and `›` must be masked, and nothing else.
    fn check(marked: &str) {
        let parts = marked.split(['‹', '›']).enumerate();
        let expected: String = parts.map(|(i, part)| if i % 2 == 1 { "***" } else { part }).collect();
        assert_eq!(mask(&marked.replace(['‹', '›'], "")), expected);
    }

    #[test]
    fn credentials_are_masked() {
        [
            "fetch https://‹ci:p@ss›@example.org/a.git failed",
            "postgres://‹app:a/b+c›@db.example.org:5432/app",
            "https://‹0123abcd›@example.org/a.git",
            "https://example.org/a?X-Amz-Signature=‹0a1b›&part=2",
            "export API_TOKEN=‹abc› DB_PASSWORD='‹two wörds›' CC=gcc",
            "AWS_SECRET_ACCESS_KEY: ‹abc/def›",
            r#"{"client_secret": "‹a\"b›", "id": 3}"#,
            "password: ‹swordfish›",
            "mvn -Dsigning.password=‹abc› deploy",
            "//npm.example.org/:_authToken=‹abc›",
            "upload --password ‹abc› --verbose",
            "curl -sS -u ‹ci:abc› https://example.org",
            "docker login -u ci -p ‹abc› registry.example.org",
            "-H 'Authorization: Basic ‹Y2k6YWJjZA==›'",
            "-----BEGIN RSA PRIVATE KEY-----‹ abc ›-----END RSA PRIVATE KEY-----",
        ]
        .into_iter()
        .for_each(check);
    }

    #[test]
    fn tokens_are_known_by_their_form() {
        for prefix in ["ghp_", "github_pat_", "glpat-", "xoxb-", "npm_", "hf_", "pypi-Ag", ""] {
            let body = "aB3".repeat(if prefix.is_empty() { 21 } else { 12 });
            check(&format!("  ‹{prefix}{body}›"));
        }
        check(&format!("id ‹AKIA{}›.", "A1".repeat(8)));
    }

    #[test]
    fn build_output_is_left_alone() {
        [
            "token.c:12:3: error: expected ';' before '}' token",
            "SyntaxError: unexpected token: else",
            "error: no variant in Token::Number, and token == other",
            "let access_token = lexer.next();",
            "ssh://git@example.org/a.git https://example.org:8443/@scope/pkg",
            "TOKEN=$CI_TOKEN -DUSE_AUTH=ON --password-stdin",
            "docker run -u 1000:1000 -p 80:80 image",
            "Authorization: required",
            "npm_config_cache=/var/cache PWD=/src",
        ]
        .into_iter()
        .for_each(check);
    }

    #[test]
    fn a_secret_is_masked_where_a_hint_repeats_it_bare() {
        let origin = "cannot fetch https://ci:swordfish@example.org/a";
        assert_eq!(mask_derived("Is swordfish@example.org a host?", origin), "Is ***@example.org a host?");
    }

    #[test]
    fn a_key_keeps_its_number_of_lines() {
        assert_eq!(mask("BEGIN PRIVATE KEY-----\nab\ncd"), "BEGIN PRIVATE KEY-----***\n\n");
    }
}
