//! Sets one value in a TOML document, and leaves the rest as its author wrote it.

use toml_edit::{DocumentMut, Item, Table, Value};

pub fn set_toml_value(
    text: &str,
    keys: &[String],
    value: &str,
) -> Result<String, Box<dyn std::error::Error>> {
    let mut document: DocumentMut = text.parse()?;
    let mut value: Value = value.parse()?;
    let (last, tables) = keys.split_last().ok_or("there is no key")?;
    let mut item = document.as_item_mut();
    for key in tables {
        let table = item.as_table_like_mut().ok_or("it is not a table")?;
        if !table.contains_key(key) {
            let mut added = Table::new();
            added.set_implicit(true);
            added.set_dotted(table.is_dotted());
            table.insert(key, Item::Table(added));
        }
        item = table.get_mut(key).ok_or("it is not a table")?;
    }
    if let Some(list) = item.as_array_mut() {
        match last.parse()? {
            index if index < list.len() => drop(list.replace(index, value)),
            _ => list.push(value),
        }
        return Ok(document.to_string());
    }
    let table = item.as_table_like_mut().ok_or("it is not a table")?;
    if let Some(old) = table.get_mut(last).and_then(Item::as_value_mut) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
    } else {
        table.insert(last, Item::Value(value));
    }
    Ok(document.to_string())
}
