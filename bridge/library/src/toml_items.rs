//! A TOML document as a flat list of values with their lines, in the order in which they were written.

use crate::ffi::{Toml, TomlItem};
use serde_json::json;
use toml::de::{DeTable, DeValue};

/// A cause, and the offset that it is at.
type Failure = (String, usize);

/// Until the end, an item's `line` is its offset.
fn flatten(
    value: &DeValue,
    pointer: &str,
    offset: usize,
    items: &mut Vec<TomlItem>,
) -> Result<(), Failure> {
    let json = match value {
        DeValue::String(text) => json!(text),
        DeValue::Integer(number) => json!(i64::from_str_radix(number.as_str(), number.radix())
            .map_err(|error| (error.to_string(), offset))?),
        DeValue::Float(number) => json!(number.as_str().parse::<f64>().ok()),
        DeValue::Boolean(truth) => json!(truth),
        DeValue::Datetime(date) => json!(date.to_string()),
        DeValue::Array(_) => json!([]),
        DeValue::Table(_) => json!({}),
    };
    items.push(TomlItem {
        pointer: pointer.into(),
        json: json.to_string(),
        line: offset,
    });
    let mut children = Vec::new();
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        children.push((item.span().start, index.to_string(), item));
    }
    for (key, item) in value.as_table().into_iter().flatten() {
        let step = key.get_ref().replace('~', "~0").replace('/', "~1");
        children.push((key.span().start, step, item));
    }
    children.sort_by_key(|child| child.0);
    children.iter().try_for_each(|(start, step, item)| {
        flatten(item.get_ref(), &format!("{pointer}/{step}"), *start, items)
    })
}

fn read(text: &[u8], items: &mut Vec<TomlItem>) -> Result<(), Failure> {
    let text = std::str::from_utf8(text)
        .map_err(|error| ("it is not saved as UTF-8".into(), error.valid_up_to()))?;
    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        (error.message().to_string(), offset)
    })?;
    flatten(&DeValue::Table(table.into_inner()), "", 0, items)
}

pub fn parse_toml(text: &[u8]) -> Toml {
    let ends: Vec<usize> = (0..text.len()).filter(|at| text[*at] == b'\n').collect();
    let line_at = |offset| ends.partition_point(|end| *end < offset) + 1;
    let mut toml = Toml::default();
    if let Err((cause, offset)) = read(text, &mut toml.items) {
        (toml.error, toml.error_line) = (cause, line_at(offset));
    }
    for item in &mut toml.items {
        item.line = line_at(item.line);
    }
    toml
}
