//! A bound on how deeply `syn` would recurse on some tokens.
//!
//! It has no limit of its own, and a stack that overflows ends the process. Brackets are not all
//! that nest: so do `!!!x`, `Vec<Vec<T>>` and `a + b + c`. But each level takes a token, and only a
//! few tokens can end every level that is open within one pair of brackets.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The bound is `usize::MAX` if brackets nest more than `brackets` deep.
pub fn nesting(tokens: TokenStream, brackets: usize) -> usize {
    if brackets == 0 {
        return usize::MAX;
    }
    let (mut open, mut most_open, mut deepest_group) = (0, 0, 0);
    // A comma ends only what began within the last `<…>` or `|…|`.
    let mut open_at_list = 0;
    let mut follows_braces = false;
    for token in tokens {
        if follows_braces && starts_anew(&token) {
            (open, open_at_list) = (0, 0);
        }
        follows_braces = false;
        open += 1;
        most_open = most_open.max(open);
        match token {
            TokenTree::Group(group) => {
                follows_braces = group.delimiter() == Delimiter::Brace;
                deepest_group = deepest_group.max(nesting(group.stream(), brackets - 1));
            }
            TokenTree::Punct(sign) => match sign.as_char() {
                ';' => (open, open_at_list) = (0, 0),
                ',' => open = open_at_list,
                '<' | '|' => open_at_list = open,
                _ => {}
            },
            _ => {}
        }
    }
    deepest_group.saturating_add(most_open)
}

/// Whether, after braces, it can only start another item, statement or arm.
fn starts_anew(token: &TokenTree) -> bool {
    match token {
        TokenTree::Ident(word) => word != "else" && word != "as" && word != "in",
        TokenTree::Punct(sign) => sign.as_char() == '#',
        TokenTree::Literal(_) => true,
        TokenTree::Group(_) => false,
    }
}
