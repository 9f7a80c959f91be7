//! Cuts out the parts of GlueSQL that no shard can reach, which the linker cannot know.
//!
//! A shard runs only what `src/shard/glue.rs` writes: CREATE TABLE, INSERT with parameters, and
//! `SELECT * … LIMIT`. Those have no function, operator, join or aggregate, and users' SQL never gets there.

use regex_lite::Regex;
use std::error::Error;
use walrus::{FunctionKind, Module};

/// Paths within `gluesql_core`.
const UNUSED_GLUESQL: &str = r"(?x)
    data::(interval | point | value::(binary_op | json | date | uuid | Value>::(add|subtract|multiply|divide|modulo|cast)\b))
    | translate::function | ast::function | plan::statement::expr::FunctionExprPlan
    | executor::evaluate::(evaluate_function | function | expr::(binary_op|unary_op))
    | executor::evaluate::evaluated::Evaluated>::(like|regex|concat|cast|trim|ltrim|rtrim|substr)\b
    | executor::query::(aggregation | join | order_by | distinct | source::(dictionary|series))
    | executor::(update | delete) | ast::expr::Expr>::to_sql";

/// Paths within GlueSQL's own copy of `sqlparser`.
const UNUSED_PARSER: &str = r"(?x)
    parser::Parser>::parse_(
        alter | analyze | assert | attach | call | case | cast | comment | convert | copy | declare | delete | drop
        | explain | fetch | flush | function | grant | interval | json | match | merge | pivot | revoke | set_ | show
        | truncate | unpivot | update | window | create_(database|ext|f|index|m|p|r|s|trigger|type|v))
    | ast::(Statement | Expr | Function | query:: | dml:: | ddl::Alter | dcl::)[\w:]*\ as\ core\[\w+\]::fmt";

/// The compiler merges small functions that happen to be equal, and keeps one of their names.
const LEAST_INSTRUCTIONS: u64 = 100;

pub fn trim_gluesql(module: &mut Module) -> Result<(), Box<dyn Error>> {
    let unused = Regex::new(&format!(
        r"^<?(gluesql_core\[\w+\]::({UNUSED_GLUESQL})|{}::({UNUSED_PARSER}))",
        regex_lite::escape(&parser_of_gluesql(module).ok_or("GlueSQL's parser was not found")?)
    ))?;
    for function in module.funcs.iter_mut() {
        if let (Some(name), FunctionKind::Local(code)) = (&function.name, &mut function.kind)
            && code.size() >= LEAST_INSTRUCTIONS
            && unused.is_match(name)
        {
            let mut body = code.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
    walrus::passes::gc::run(module);
    Ok(())
}

/// Two versions of sqlparser are linked, and a hash in each name tells them apart. GlueSQL's is the one
/// that its own generic functions mention.
fn parser_of_gluesql(module: &Module) -> Option<String> {
    let parser = Regex::new(r"sqlparser\[\w+\]").ok()?;
    let names = module.funcs.iter().filter_map(|function| function.name.as_deref());
    let mut mentions = names.filter(|name| name.contains("gluesql_core[") && !name.contains("shardlab["));
    mentions.find_map(|name| Some(parser.find(name)?.as_str().to_owned()))
}
