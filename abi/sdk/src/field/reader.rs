use super::Field;

/// Encoded values to load from. The first error sticks and later reads give zeroes, so that
/// derived code needs no error handling.
pub struct Reader<'a> {
    rest: &'a [u8],
    error: Option<String>,
}

impl<'a> Reader<'a> {
    /// Sets `field` from exactly `bytes`, or says why they do not suit it.
    pub fn load_all(field: &mut dyn Field, bytes: &'a [u8]) -> Result<(), String> {
        let mut input = Self { rest: bytes, error: None };
        field.load(&mut input);
        if !input.rest.is_empty() {
            input.fail("the value is too long");
        }
        input.error.map_or(Ok(()), Err)
    }

    /// The value that exactly `bytes` encode.
    pub fn decode<T: Field>(bytes: &'a [u8]) -> Option<T> {
        let mut input = Self { rest: bytes, error: None };
        let value = input.read();
        (input.is_ok() && input.rest.is_empty()).then_some(value)
    }

    /// Reads the index of one of `count` variants.
    pub fn variant(&mut self, count: u32) -> u32 {
        let index: u32 = self.read();
        if index >= count {
            self.fail("there is no such variant");
        }
        index
    }

    /// Whether everything so far could be read.
    #[inline]
    pub fn is_ok(&self) -> bool {
        self.error.is_none()
    }

    pub(super) fn fail(&mut self, reason: &str) {
        self.rest = &[];
        self.error.get_or_insert_with(|| reason.to_owned());
    }

    pub(super) fn read<T: Field>(&mut self) -> T {
        let mut value = T::initial();
        value.load(self);
        value
    }

    pub(super) fn items<T: Field>(&mut self) -> impl Iterator<Item = T> {
        let count: u32 = self.read();
        (0..count).map_while(|_| self.is_ok().then(|| self.read()))
    }

    /// A count, and so many items of `N` bytes each.
    pub(super) fn block<const N: usize>(&mut self) -> &'a [[u8; N]] {
        let count: u32 = self.read();
        self.take((count as usize).saturating_mul(N)).as_chunks().0
    }

    pub(super) fn array<const N: usize>(&mut self) -> [u8; N] {
        self.take(N).try_into().unwrap_or([0; N])
    }

    pub(super) fn text(&mut self) -> &'a str {
        let length: u32 = self.read();
        str::from_utf8(self.take(length as usize)).unwrap_or_else(|_| {
            self.fail("the text is not UTF-8");
            ""
        })
    }

    #[inline]
    fn take(&mut self, length: usize) -> &'a [u8] {
        self.rest.split_off(..length).unwrap_or_else(|| {
            self.fail("the value is too short");
            &[]
        })
    }
}
