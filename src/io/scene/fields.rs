//! Typed access to TOML values, with errors that name the line.

use crate::geometry::real::Float;
use crate::io::error::quoted;
use crate::io::{Error, Result};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The keys and values of one table.
pub(super) struct Fields<'a> {
    text: &'a str,
    table: &'a DeTable<'a>,
    offset: usize,
}

/// The value of a key, or an element of it.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    text: &'a str,
    key: &'static str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Fields<'a> {
    pub fn new(text: &'a str, table: &'a DeTable<'a>, offset: usize) -> Self {
        Self { text, table, offset }
    }

    pub fn error(&self, cause: impl ToString) -> Error {
        Error::at(self.text, self.offset, cause)
    }

    /// Refuses any key that is in none of the `lists`.
    pub fn allow(&self, owner: &str, lists: &[&[&str]]) -> Result<()> {
        let is_known = |key: &str| lists.iter().any(|list| list.contains(&key));
        let unknown = self.table.keys().filter(|key| !is_known(key.get_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else { return Ok(()) };
        let (name, known) = (quoted(key.get_ref()), lists.concat().join(", "));
        Err(Error::at(
            self.text,
            key.span().start,
            format!("unknown key {name}; {owner} takes {known}"),
        ))
    }

    pub fn optional(&self, key: &'static str) -> Option<Value<'a>> {
        self.table.get(key).map(|value| Value { text: self.text, key, value })
    }

    pub fn required(&self, key: &'static str) -> Result<Value<'a>> {
        self.optional(key).ok_or_else(|| self.error(format!("the shape needs `{key}`")))
    }

    pub fn vector<const N: usize>(&self, key: &'static str) -> Result<[f64; N]> {
        self.required(key)?.vector()
    }

    pub fn length(&self, key: &'static str) -> Result<f64> {
        self.required(key)?.length()
    }

    /// The one of `words` that `key` is, in any letter case and with `_` or a space for `-`.
    pub fn choice<'w>(&self, key: &'static str, words: &[&'w str]) -> Result<Option<&'w str>> {
        let Some(value) = self.optional(key) else { return Ok(None) };
        let given =
            value.value.get_ref().as_str().unwrap_or_default().trim().replace(['_', ' '], "-");
        let word = words.iter().find(|word| word.eq_ignore_ascii_case(&given));
        word.map(|&word| Some(word))
            .ok_or_else(|| value.expected(&format!("one of {}", words.join(", "))))
    }

    /// The tables in the array `key`; none if there is no such key.
    pub fn tables(&self, key: &'static str) -> Result<Vec<Self>> {
        const WANTED: &str = "a list of tables, each under a heading with double brackets";
        let table = |element: Value<'a>| match element.value.get_ref() {
            DeValue::Table(table) => Ok(Self::new(self.text, table, element.value.span().start)),
            _ => Err(element.expected(WANTED)),
        };
        self.optional(key)
            .map_or(Ok(Vec::new()), |list| list.elements(WANTED)?.map(table).collect())
    }
}

impl<'a> Value<'a> {
    pub fn number(self) -> Result<f64> {
        let number = match self.value.get_ref() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
                .ok()
                .map(|whole| whole as f64),
            _ => return Err(self.expected("a number")),
        };
        number
            .filter(|number| number.in_range())
            .ok_or_else(|| self.expected("a finite number within 1e150"))
    }

    pub fn length(self) -> Result<f64> {
        let length = self.number()?;
        if length >= 0.0 { Ok(length) } else { Err(self.expected("zero or more")) }
    }

    pub fn string(self, wanted: &str) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected(wanted))
    }

    pub fn vector<const N: usize>(self) -> Result<[f64; N]> {
        self.numbers(["", "", "[x, y] in this 2D scene", "[x, y, z] in this 3D scene"][N])
    }

    /// An array of exactly `N` numbers, which `wanted` describes.
    pub fn numbers<const N: usize>(self, wanted: &str) -> Result<[f64; N]> {
        let numbers: Vec<f64> = self.elements(wanted)?.map(Self::number).collect::<Result<_>>()?;
        numbers.try_into().map_err(|_| self.expected(wanted))
    }

    pub fn elements(self, wanted: &str) -> Result<impl Iterator<Item = Self> + use<'a>> {
        let array = self.value.get_ref().as_array().ok_or_else(|| self.expected(wanted))?;
        Ok(array.iter().map(move |value| Self { value, ..self }))
    }

    /// Puts the library's verdict on this value on its line.
    pub fn check<T>(self, result: Result<T, impl ToString>) -> Result<T> {
        result.map_err(|error| Error::at(self.text, self.value.span().start, error))
    }

    fn expected(self, wanted: &str) -> Error {
        let (key, span) = (self.key, self.value.span());
        let found = quoted(self.text.get(span.clone()).unwrap_or_default());
        Error::at(self.text, span.start, format!("`{key}` has {found}, but needs {wanted}"))
    }
}
