//! The host's own lists of its functions and cost types.

use crate::env::{self, budget::Budget, xdr::ContractCostType};
use crate::{ffi, Fallible};

macro_rules! list_functions {
    ($($(#[$group_doc:meta])* mod $group:ident $module:literal {
        $($(#[$doc:meta])* {
            $import:literal, $($from:literal)?, $($to:literal)?,
            fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty
        })*
    })*) => {
        /// Import module, import name, group, name, result type and parameter types.
        const FUNCTIONS: &[(&str, &str, &str, &str, &str, &[&str])] = &[$($((
            $module,
            $import,
            stringify!($group),
            stringify!($name),
            stringify!($result),
            &[$(stringify!($kind)),*],
        ),)*)*];
    };
}
env::call_macro_with_all_host_functions! { list_functions }

pub fn describe() -> Fallible<ffi::HostInfo> {
    let functions = FUNCTIONS.iter().map(|row| ffi::HostFunction {
        import_module: row.0.into(),
        import_name: row.1.into(),
        group: row.2.into(),
        name: row.3.into(),
        result: row.4.into(),
        parameters: row.5.iter().map(|kind| (*kind).into()).collect(),
    });
    // The default prices are public only as the last four columns of this table.
    let table = format!("{:?}", Budget::default());
    let mut rows = table.lines();
    let mut cost_types = Vec::new();
    for name in ContractCostType::VARIANTS_STR {
        let row = rows.find(|row| row.starts_with(name));
        let mut columns = row.unwrap_or_default().split_whitespace().rev();
        let mut price = || -> Fallible<ffi::Price> {
            let mut number = || columns.next().unwrap_or_default().parse();
            let linear = number()?;
            let constant = number()?;
            Ok(ffi::Price { constant, linear })
        };
        cost_types.push(ffi::CostType {
            name: name.into(),
            default_memory: price()?,
            default_cpu: price()?,
        });
    }
    Ok(ffi::HostInfo {
        version: env::VERSION.pkg.into(),
        functions: functions.collect(),
        cost_types: cost_types.into(),
    })
}
