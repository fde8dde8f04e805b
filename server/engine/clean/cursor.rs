//! A tiny matcher for prefixes. It runs on every line, where a regex call would cost more than all of cleaning.

/// The text that is still to be read. Each step gives the cursor after it, or `None`.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn tag(self, tag: &str) -> Option<Self> {
        self.0.strip_prefix(tag.as_bytes()).map(Self)
    }

    pub fn maybe(self, tag: &str) -> Self {
        self.tag(tag).unwrap_or(self)
    }

    pub fn one_of(self, bytes: &str) -> Option<Self> {
        self.0.split_first().filter(|(first, _)| bytes.as_bytes().contains(first)).map(|(_, rest)| Self(rest))
    }

    /// One or more bytes that fit, but no more than any prefix has.
    pub fn run(self, fits: impl Fn(u8) -> bool) -> Option<(&'a [u8], Self)> {
        let (run, rest) = self.0.split_at(self.0.iter().take(120).take_while(|byte| fits(**byte)).count());
        (!run.is_empty()).then_some((run, Self(rest)))
    }

    pub fn skip(self, fits: impl Fn(u8) -> bool) -> Option<Self> {
        self.run(fits).map(|(_, rest)| rest)
    }

    pub fn blanks(self) -> Self {
        self.skip(|byte| byte == b' ').unwrap_or(self)
    }

    /// The blank that ends a prefix. A line without text has lost it.
    pub fn separator(self) -> Option<Self> {
        if self.0.is_empty() { Some(self) } else { self.one_of(" \t") }
    }

    /// A number of so many digits.
    pub fn number(self, digits: std::ops::RangeInclusive<usize>) -> Option<(u64, Self)> {
        let (run, rest) = self.run(|byte| byte.is_ascii_digit()).filter(|(run, _)| digits.contains(&run.len()))?;
        Some((run.iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0')), rest))
    }

    /// The thousandths in `.123456` or `,12`.
    pub fn fraction(self) -> Option<(u64, Self)> {
        let (run, rest) = self.one_of(".,")?.run(|byte| byte.is_ascii_digit())?;
        Some((run.iter().zip([100, 10, 1]).map(|(digit, scale)| u64::from(digit - b'0') * scale).sum(), rest))
    }
}
