//! The host's own lists of its functions and cost types.

use crate::env::{self, budget::Budget, xdr::ContractCostType};
use crate::{ffi, Fallible};

pub struct Function {
    import_module: &'static str,
    import_name: &'static str,
    pub group: &'static str,
    pub name: &'static str,
    pub result: &'static str,
    /// Each one's name and type.
    pub parameters: &'static [(&'static str, &'static str)],
}

macro_rules! list_functions {
    ($($(#[$group_doc:meta])* mod $group:ident $module:literal {
        $($(#[$doc:meta])* {
            $import:literal, $($from:literal)?, $($to:literal)?,
            fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty
        })*
    })*) => {
        pub const FUNCTIONS: &[Function] = &[$($(Function {
            import_module: $module,
            import_name: $import,
            group: stringify!($group),
            name: stringify!($name),
            result: stringify!($result),
            parameters: &[$((stringify!($argument), stringify!($kind))),*],
        },)*)*];
    };
}
env::call_macro_with_all_host_functions! { list_functions }

pub fn describe() -> Fallible<ffi::HostInfo> {
    let parameter = |(name, kind): &(&str, &str)| ffi::Parameter {
        name: (*name).into(),
        kind: (*kind).into(),
    };
    let functions = FUNCTIONS.iter().map(|function| ffi::HostFunction {
        import_module: function.import_module.into(),
        import_name: function.import_name.into(),
        group: function.group.into(),
        name: function.name.into(),
        result: function.result.into(),
        parameters: function.parameters.iter().map(parameter).collect(),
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
