//! The tree that `syn` makes of a Rust file, as a list. `src/syntax/outline.h` describes its nodes.

use crate::nesting::nesting;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{token, Expr, Item, Lit, Token};

#[cxx::bridge(namespace = "soroprof::bridge")]
mod ffi {
    struct SyntaxNode {
        kind: String,
        text: String,
        line: usize,
        /// As far as it or any node that it holds is known to reach.
        last_line: usize,
        offset: usize,
        /// The nodes that it holds follow it, up to this index.
        end: usize,
    }

    extern "Rust" {
        /// Empty if it does not parse, or nests too deeply. It fails if no thread can be started.
        fn parse_rust(source: &[u8]) -> Result<Vec<SyntaxNode>>;
    }
}

const MOST_BRACKETS: usize = 128;
const MOST_NESTING: usize = 4096;
const STACK_BYTES: usize = 64 << 20;

fn parse_rust(source: &[u8]) -> std::io::Result<Vec<ffi::SyntaxNode>> {
    let parse = || {
        let tokens: TokenStream = String::from_utf8_lossy(source).parse().ok()?;
        if nesting(tokens.clone(), MOST_BRACKETS) > MOST_NESTING {
            return None;
        }
        let file = syn::parse2(tokens).ok()?;
        let mut list = List::default();
        list.add("file", "", Span::call_site(), |it| it.visit_file(&file));
        Some(list.0)
    };
    // proc-macro2 keeps every text that a thread has read, so the thread is also what frees that.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let parsed = thread.spawn_scoped(scope, parse)?.join();
        Ok(parsed.ok().flatten().unwrap_or_default())
    })
}

fn path_text(path: &syn::Path) -> String {
    let words = path.segments.iter().map(|it| it.ident.unraw().to_string());
    words.collect::<Vec<_>>().join("::")
}

#[derive(Default)]
struct List(Vec<ffi::SyntaxNode>);

impl List {
    fn add<T>(&mut self, kind: &str, text: &str, at: Span, fill: impl FnOnce(&mut Self) -> T) -> T {
        let index = self.0.len();
        self.0.push(ffi::SyntaxNode {
            kind: kind.into(),
            text: text.into(),
            line: at.start().line,
            last_line: at.end().line,
            offset: at.byte_range().start,
            end: 0,
        });
        let result = fill(self);
        self.0[index].end = self.0.len();
        let last_line = self.0[index..].iter().map(|it| it.last_line).max();
        self.0[index].last_line = last_line.unwrap_or_default();
        result
    }

    fn named(&mut self, kind: &str, name: &Ident, fill: impl FnOnce(&mut Self)) {
        self.add(kind, &name.unraw().to_string(), name.span(), fill);
    }

    fn other(&mut self, fill: impl FnOnce(&mut Self)) {
        self.add("other", "", Span::call_site(), fill);
    }

    fn attributes(&mut self, attributes: &[syn::Attribute]) {
        attributes.iter().for_each(|it| self.visit_attribute(it));
    }

    fn setting(&mut self, meta: ParseNestedMeta) -> syn::Result<()> {
        self.add(
            "attribute",
            &path_text(&meta.path),
            meta.path.span(),
            |it| {
                if meta.input.peek(Token![=]) {
                    it.visit_expr(&meta.value()?.parse()?);
                } else if meta.input.peek(token::Paren) {
                    let list = meta.input.parse::<proc_macro2::Group>()?;
                    it.settings(list.stream());
                }
                Ok(())
            },
        )
    }

    /// What follows the first thing that is no setting is left out.
    fn settings(&mut self, tokens: TokenStream) {
        let _ = syn::parse::Parser::parse2(syn::meta::parser(|it| self.setting(it)), tokens);
    }

    fn arguments(&mut self, tokens: TokenStream) {
        let parser = Punctuated::<Expr, Token![,]>::parse_terminated;
        match syn::parse::Parser::parse2(parser, tokens.clone()) {
            Ok(values) => values.iter().for_each(|it| self.visit_expr(it)),
            Err(_) => self.add("tokens", "", tokens.span(), |it| it.tokens(tokens)),
        }
    }

    fn tokens(&mut self, tokens: TokenStream) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut rest = tokens.as_slice();
        loop {
            use TokenTree::{Group, Ident, Literal, Punct};
            match rest {
                [] => return,
                [Ident(name), Punct(sign), Group(group), ..] if sign.as_char() == '!' => {
                    self.named("macro", name, |it| it.arguments(group.stream()));
                    rest = &rest[2..];
                }
                [Ident(name), ..] => self.named("path", name, |_| {}),
                [Literal(literal), ..] => self.visit_lit(&Lit::new(literal.clone())),
                [Group(group), ..] => self.tokens(group.stream()),
                [Punct(_), ..] => {}
            }
            rest = &rest[1..];
        }
    }

    fn body(&mut self, block: &syn::Block) {
        let at = block.brace_token.span.open();
        self.add("body", "", at, |it| it.visit_block(block));
    }

    fn conditional(&mut self, at: Span, head: &Expr, arms: impl FnOnce(&mut Self)) {
        self.add("conditional", "", at, |it| {
            it.visit_expr(head);
            arms(it);
        });
    }

    fn otherwise(&mut self, branch: Option<&(Token![else], Box<Expr>)>) {
        if let Some((word, value)) = branch {
            self.add("body", "", word.span, |it| it.visit_expr(value));
        }
    }
}

/// Each of these can have attributes, which must not seem to be those of what holds it.
macro_rules! visit_as_other {
    ($($method:ident $node:ident),*) => {$(
        fn $method(&mut self, node: &syn::$node) {
            self.other(|it| visit::$method(it, node));
        }
    )*};
}

impl Visit<'_> for List {
    visit_as_other!(visit_field Field, visit_field_value FieldValue, visit_field_pat FieldPat,
        visit_fn_arg FnArg, visit_bare_fn_arg BareFnArg, visit_pat Pat,
        visit_generic_param GenericParam, visit_trait_item TraitItem,
        visit_foreign_item ForeignItem);

    fn visit_item(&mut self, item: &Item) {
        let fill = |it: &mut Self| visit::visit_item(it, item);
        match item {
            Item::Mod(module) => self.named("module", &module.ident, |it| {
                it.attributes(&module.attrs);
                if let Some((braces, items)) = &module.content {
                    it.add("body", "", braces.span.open(), |it| {
                        items.iter().for_each(|item| it.visit_item(item));
                    });
                }
            }),
            Item::Struct(it) => self.named("type", &it.ident, fill),
            Item::Enum(it) => self.named("type", &it.ident, fill),
            Item::Const(it) => self.named("constant", &it.ident, fill),
            Item::Static(it) => self.named("constant", &it.ident, fill),
            Item::Fn(it) => self.named("function", &it.sig.ident, fill),
            Item::Impl(it) => {
                let of_trait = it.trait_.as_ref().map(|(_, path, _)| path_text(path));
                let name = of_trait.unwrap_or_default();
                self.add("impl", &name, it.impl_token.span, fill);
            }
            _ => self.other(fill),
        }
    }

    fn visit_impl_item(&mut self, item: &syn::ImplItem) {
        let fill = |it: &mut Self| visit::visit_impl_item(it, item);
        match item {
            syn::ImplItem::Const(it) => self.named("constant", &it.ident, fill),
            syn::ImplItem::Fn(it) => self.named("function", &it.sig.ident, fill),
            _ => self.other(fill),
        }
    }

    fn visit_variant(&mut self, variant: &syn::Variant) {
        self.named("constant", &variant.ident, |it| {
            visit::visit_variant(it, variant);
        });
    }

    fn visit_visibility(&mut self, visibility: &syn::Visibility) {
        if let syn::Visibility::Public(word) = visibility {
            self.add("pub", "", word.span, |_| {});
        }
    }

    fn visit_use_tree(&mut self, tree: &syn::UseTree) {
        match tree {
            syn::UseTree::Path(it) => {
                self.named("use", &it.ident, |list| list.visit_use_tree(&it.tree));
            }
            syn::UseTree::Name(it) => self.named("use", &it.ident, |_| {}),
            syn::UseTree::Rename(it) => self.named("use", &it.ident, |_| {}),
            _ => visit::visit_use_tree(self, tree),
        }
    }

    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        let name = path_text(attribute.path());
        let at = attribute.pound_token.span;
        self.add("attribute", &name, at, |it| match &attribute.meta {
            syn::Meta::Path(_) => {}
            syn::Meta::List(list) => it.settings(list.tokens.clone()),
            syn::Meta::NameValue(pair) => it.visit_expr(&pair.value),
        });
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let at = call.bang_token.span;
        self.add("macro", &path_text(&call.path), at, |it| {
            it.arguments(call.tokens.clone());
        });
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.add("block", "", block.brace_token.span.join(), |it| {
            visit::visit_block(it, block);
        });
    }

    fn visit_stmt(&mut self, statement: &syn::Stmt) {
        self.add("statement", "", statement.span(), |it| {
            visit::visit_stmt(it, statement);
        });
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.add("statement", "", arm.pat.span(), |it| {
            visit::visit_arm(it, arm);
        });
    }

    fn visit_local_init(&mut self, init: &syn::LocalInit) {
        match &init.diverge {
            None => self.visit_expr(&init.expr),
            branch => self.conditional(init.eq_token.span, &init.expr, |it| {
                it.otherwise(branch.as_ref());
            }),
        }
    }

    fn visit_lit(&mut self, literal: &Lit) {
        match literal {
            Lit::Str(it) => self.add("string", &it.value(), it.span(), |_| {}),
            Lit::Int(it) => self.add("integer", it.base10_digits(), it.span(), |_| {}),
            _ => self.other(|_| {}),
        }
    }

    fn visit_expr(&mut self, value: &Expr) {
        let fill = |it: &mut Self| visit::visit_expr(it, value);
        let sign = |at: Span| at.source_text().unwrap_or_default();
        match value {
            Expr::Lit(it) => self.visit_lit(&it.lit),
            Expr::Path(it) => self.add("path", &path_text(&it.path), it.path.span(), |_| {}),
            Expr::Call(it) => self.add("call", "", it.paren_token.span.open(), fill),
            Expr::MethodCall(it) => self.named("method", &it.method, fill),
            Expr::Binary(it) => self.add("binary", &sign(it.op.span()), it.op.span(), fill),
            Expr::Unary(it) => self.add("unary", &sign(it.op.span()), it.op.span(), fill),
            Expr::Index(it) => self.add("index", "", it.bracket_token.span.open(), fill),
            Expr::Return(it) => self.add("exit", "", it.return_token.span, fill),
            Expr::Break(it) => self.add("exit", "", it.break_token.span, fill),
            Expr::Continue(it) => self.add("exit", "", it.continue_token.span, fill),
            Expr::Try(it) => self.add("exit", "", it.question_token.span, fill),
            Expr::Closure(it) => self.add("closure", "", it.or1_token.span, |list| {
                list.add("body", "", it.or2_token.span, fill);
            }),
            Expr::If(it) => self.conditional(it.if_token.span, &it.cond, |list| {
                list.attributes(&it.attrs);
                list.body(&it.then_branch);
                list.otherwise(it.else_branch.as_ref());
            }),
            Expr::While(it) => self.conditional(it.while_token.span, &it.cond, |list| {
                list.attributes(&it.attrs);
                list.body(&it.body);
            }),
            Expr::ForLoop(it) => self.conditional(it.for_token.span, &it.expr, |list| {
                list.attributes(&it.attrs);
                list.body(&it.body);
            }),
            Expr::Match(it) => self.conditional(it.match_token.span, &it.expr, |list| {
                list.attributes(&it.attrs);
                list.add("body", "", it.brace_token.span.join(), |list| {
                    it.arms.iter().for_each(|arm| list.visit_arm(arm));
                });
            }),
            _ => self.other(fill),
        }
    }
}
