//! Adds the tenant to one statement, wherever what it says already implies the tenant.
//!
//! `a.id = b.a_id` implies that both rows have one tenant, and `a.id = $1` that the row has the request's. So each
//! new term goes right after the one that implies it, and means the same in any clause.

use super::TenantRewriter;
use super::scopes::{ColumnMention, StatementScopes};
use super::terms::{ReadTerm, TermSide};
use crate::lab::advisor::advise::families::{Merged, SchemaColumn};
use crate::lab::advisor::advise::schema::TableLink;
use crate::lab::generate::polymorphic_owner;
use crate::lab::workload::TENANT_MARK;
use crate::sql::quote_identifier;

/// A value by which a statement names a tenant, or a row that has one.
pub struct KeyMention {
    pub token: String,
    pub is_array: bool,
    /// The column that has such values; `None` if the value is the tenant.
    pub origin: Option<SchemaColumn>,
}

pub struct StatementEditor<'a> {
    pub(super) rewriter: &'a TenantRewriter<'a>,
    pub(super) scopes: StatementScopes<'a>,
    /// For each token, what to put before it and after it.
    pub(super) additions: Vec<[String; 2]>,
    /// The terms that the WHERE of each block gains.
    filters: Vec<Vec<String>>,
    /// The first tells the tenant.
    pub keys: Vec<KeyMention>,
    /// For an INSERT, the link and the values by which it names a parent that no single identifier does.
    pub parent_row: Option<(usize, Vec<String>)>,
    /// The sources that have one tenant.
    pub(super) tied: Merged,
}

impl<'a> StatementEditor<'a> {
    pub fn new(rewriter: &'a TenantRewriter<'a>, sql: &'a str) -> Option<Self> {
        let scopes = StatementScopes::new(sql, &rewriter.case.schema, rewriter.case.database())?;
        let (additions, filters) =
            (vec![Default::default(); scopes.sql.all().end], vec![Vec::new(); scopes.blocks.len()]);
        let tied = Merged::new(scopes.sources.len());
        let mut editor =
            Self { rewriter, scopes, additions, filters, keys: Vec::new(), parent_row: None, tied };
        editor.edit_insert();
        editor.edit_conditions();
        editor.edit_view_lookups();
        editor.add_filters();
        editor.qualify();
        Some(editor)
    }

    /// `None` if nothing was added.
    pub fn text(&self) -> Option<String> {
        let added = self
            .additions
            .iter()
            .enumerate()
            .filter(|(_, around)| around.iter().any(|text| !text.is_empty()));
        self.scopes.sql.edited(
            added.map(|(at, [before, after])| {
                (at..at + 1, format!("{before}{}{after}", self.scopes.token(at)))
            }),
        )
    }

    /// In the quotes that the statement puts round the name at `like`.
    pub(super) fn spelled(&self, name: &str, like: &str) -> String {
        match like.chars().next() {
            Some('`') if !name.contains('`') => format!("`{name}`"),
            Some('"') => format!("\"{}\"", name.replace('"', "\"\"")),
            _ => quote_identifier(name),
        }
    }

    /// The tenant's column of the source that `mention` is of.
    fn tenant_of(&self, mention: &ColumnMention) -> Option<String> {
        let column =
            self.spelled(self.rewriter.column(mention.table)?, self.scopes.token(mention.tokens.end - 1));
        let is_plain = mention.tokens.len() == 1 && self.scopes.sources.len() == 1;
        Some(if is_plain {
            column
        } else {
            format!("{}.{column}", self.scopes.sources[mention.source].label)
        })
    }

    fn is_tenant(&self, mention: &ColumnMention) -> bool {
        self.rewriter.is_tenant_column((mention.table, mention.column))
    }

    fn origin(&self, mention: &ColumnMention) -> Option<SchemaColumn> {
        self.rewriter.origin((mention.table, mention.column))
    }

    pub(super) fn note_keys(&mut self, tokens: &[usize], is_array: bool, origin: Option<SchemaColumn>) {
        let mention = |&at: &usize| KeyMention { token: self.scopes.token(at).into(), is_array, origin };
        self.keys.extend(tokens.iter().map(mention));
    }

    /// The tenant, as the statement can write it.
    pub(super) fn tenant_value(&self) -> Option<String> {
        self.keys.first().map(|key| if key.origin.is_some() { TENANT_MARK.into() } else { key.token.clone() })
    }

    /// Whether the two columns hold the key of one row, which has a tenant.
    fn is_link(&self, left: &ColumnMention, right: &ColumnMention) -> bool {
        self.origin(left).is_some_and(|origin| self.origin(right) == Some(origin))
    }

    /// Whether these equal columns of two sources are a whole foreign key that stays within a tenant. Unlike a look-up,
    /// a join may go by a natural key, or by several columns.
    fn is_foreign_key(&self, pairs: &[[&ColumnMention; 2]]) -> bool {
        let (case, design) = (self.rewriter.case, self.rewriter.design);
        let is = |side: &ColumnMention, column: SchemaColumn| (side.table, side.column) == column;
        let has_all = |link: &TableLink, child: usize| {
            link.pairs().all(|(from, to)| {
                let is_pair = |[own, parents]: [&ColumnMention; 2]| {
                    own.source == child && is(own, (link.child, from)) && is(parents, (link.parent, to))
                };
                pairs.iter().any(|&[left, right]| is_pair([left, right]) || is_pair([right, left]))
            })
        };
        pairs.first().into_iter().flatten().any(|child| {
            let mut links =
                case.schema.tables[child.table].parents.iter().map(|&at| (at, &case.schema.links[at]));
            links.any(|(at, link)| {
                link.key.is_some() && has_all(link, child.source) && case.can_widen_link(design, at)
            })
        })
    }

    /// Whether `term` and those before it in its condition make up a foreign key.
    fn completes_foreign_key(&self, term: &ReadTerm, terms: &[ReadTerm]) -> bool {
        let sources = |sides: &[&ColumnMention; 2]| {
            let [one, other] = sides.map(|side| side.source);
            [one.min(other), one.max(other)]
        };
        let own = term.sides().as_ref().map(sources);
        let earlier =
            terms.iter().filter(|other| other.condition == term.condition && other.last <= term.last);
        let pairs = earlier.filter_map(ReadTerm::sides).filter(|sides| Some(sources(sides)) == own);
        self.is_foreign_key(&pairs.collect::<Vec<_>>())
    }

    /// The column of `term`, if that and another term name an owner by its id and its type, and it has a tenant.
    fn named_owner(&self, term: &ReadTerm, terms: &[ReadTerm]) -> Option<SchemaColumn> {
        let ColumnMention { source, table, column, .. } = term.left;
        let [kind, _] =
            polymorphic_owner(self.rewriter.case.schema.table(table)).filter(|[_, id]| *id == column)?;
        let kinds = terms.iter().find_map(|other| match &other.right {
            TermSide::Values(values) if (other.left.source, other.left.column) == (source, kind) => {
                Some(values)
            }
            _ => None,
        })?;
        let is_tenants = |&at: &usize| self.rewriter.is_tenants_owner(table, self.scopes.token(at));
        kinds.iter().all(is_tenants).then_some((table, column))
    }

    fn edit_conditions(&mut self) {
        let is_sharded = |table: usize| self.rewriter.is_sharded(table);
        if !self.scopes.sources.iter().any(|source| source.table.is_some_and(is_sharded)) {
            return;
        }
        // The sources that have one tenant are merged. The last set is of those whose tenant is given.
        let (mut terms, mut merged) = (self.scopes.terms(), Merged::new(self.given() + 1));
        terms.retain(|term| self.rewriter.column(term.left.table).is_some());
        self.read_tenants(&terms, &mut merged);
        let joins = self.edit_joins(&terms, &mut merged);
        self.edit_usings(&mut merged);
        self.edit_lookups(&terms, &mut merged);
        self.edit_subqueries(&terms, &mut merged);
        self.edit_selected_subqueries(&joins, &merged);
        self.tied = merged;
    }

    /// Stands among the sources for the tenant of the request.
    fn given(&self) -> usize {
        self.scopes.sources.len()
    }

    /// Takes note of what the statement says of tenants already.
    fn read_tenants(&mut self, terms: &[ReadTerm], merged: &mut Merged) {
        for ReadTerm { left, right, .. } in terms {
            match right {
                _ if !self.is_tenant(left) => {}
                TermSide::Column(other) if self.is_tenant(other) => {
                    _ = merged.merge(left.source, other.source)
                }
                TermSide::Values(values) => {
                    merged.merge(left.source, self.given());
                    if self.keys.is_empty() && values.len() == 1 {
                        self.note_keys(values, false, None);
                    }
                }
                _ => {}
            }
        }
        for [left, right] in (0..self.given()).flat_map(|source| self.scopes.using_pairs(source)) {
            if self.is_tenant(&left) && self.is_tenant(&right) {
                merged.merge(left.source, right.source);
            }
        }
    }

    /// Returns the terms that have gained the tenant.
    fn edit_joins<'t>(&mut self, terms: &'t [ReadTerm], merged: &mut Merged) -> Vec<&'t ReadTerm> {
        let mut edited = Vec::new();
        for term @ ReadTerm { left, right, last, .. } in terms {
            if let TermSide::Column(other) = right
                && (self.is_link(left, other) || self.completes_foreign_key(term, terms))
                && let Some((own, others)) = self.tenant_of(left).zip(self.tenant_of(other))
                && merged.merge(left.source, other.source)
            {
                self.additions[*last][1] += &format!(" AND {own} = {others}");
                edited.push(term);
            }
        }
        edited
    }

    /// A planner does not carry a value into a subquery among the selected columns, so that gets the value as well.
    fn edit_selected_subqueries(&mut self, joins: &[&ReadTerm], merged: &Merged) {
        let Some(value) = self.tenant_value() else { return };
        for ReadTerm { left, right, last, .. } in joins {
            let TermSide::Column(other) = right else { continue };
            let block = |side: &ColumnMention| self.scopes.sources[side.source].block;
            let (outer, inner) = if block(left) < block(other) { (left, other) } else { (other, left) };
            let is_selected = self.scopes.clause(block(outer), "from").is_some_and(|from| *last < from.start);
            if let Some(own) = self.tenant_of(inner)
                && is_selected
                && merged.leader(outer.source) == merged.leader(self.given())
            {
                self.additions[*last][1] += &format!(" AND {own} = {value}");
            }
        }
    }

    /// USING gains the tenant where it can. Otherwise an inner join gets it in the WHERE.
    fn edit_usings(&mut self, merged: &mut Merged) {
        let mut is_using_it = vec![false; self.given()];
        for source in 0..self.given() {
            let pairs = self.scopes.using_pairs(source);
            is_using_it[source] = pairs.iter().any(|[_, own]| self.is_tenant(own));
            let is_tied = |[left, right]: &&[ColumnMention; 2]| {
                let alike = pairs.iter().filter(|[other, _]| other.source == left.source);
                self.is_link(left, right)
                    || self.is_foreign_key(&alike.map(<[_; 2]>::each_ref).collect::<Vec<_>>())
            };
            let Some([left, right]) = pairs.iter().find(is_tied) else {
                continue;
            };
            let Some((own, others)) = self.tenant_of(right).zip(self.tenant_of(left)) else { continue };
            let (scopes, block) = (&self.scopes, self.scopes.sources[source].block);
            let column = |source: usize| self.rewriter.column(scopes.sources[source].table?);
            // Its name has to stand for one column on the left, and `*` would show that only once.
            let namesakes =
                scopes.before(source).filter(|&at| column(at) == column(source) && !is_using_it[at]);
            let fits = column(left.source) == column(source) && namesakes.count() == 1;
            let sees = |phrase: &str| scopes.sql.find(scopes.blocks[block].clone(), phrase).is_some();
            let is_inner = !["left", "right", "full"].into_iter().any(sees);
            let extends = fits && !(is_inner && sees("select *"));
            if !(extends || is_inner) || !merged.merge(left.source, source) {
                continue;
            }
            match scopes.sources[source].using.as_ref().zip(column(source)).filter(|_| extends) {
                Some((list, name)) => {
                    let name = self.spelled(name, scopes.token(list.start));
                    self.additions[list.end - 1][1] += &format!(", {name}");
                    is_using_it[source] = true;
                }
                None => self.filters[block].push(format!("{own} = {others}")),
            }
        }
    }

    /// Those in a WHERE come first, since a term of an outer join's ON does not narrow the rows that the join keeps.
    fn edit_lookups(&mut self, terms: &[ReadTerm], merged: &mut Merged) {
        let (in_where, others): (Vec<_>, Vec<_>) = terms.iter().partition(|term| {
            let condition = self.scopes.clause(self.scopes.sources[term.left.source].block, "where");
            condition.is_some_and(|condition| condition.contains(&term.last))
        });
        for term @ ReadTerm { left, right, last, .. } in in_where.into_iter().chain(others) {
            let (values, is_array) = match right {
                TermSide::Values(values) => (&values[..], false),
                TermSide::Array(array) => (std::slice::from_ref(array), true),
                _ => continue,
            };
            let origin = self.origin(left).or_else(|| self.named_owner(term, terms));
            let Some((origin, own)) = origin.zip(self.tenant_of(left)) else { continue };
            let lacks_tenant = merged.merge(left.source, self.given());
            // Where the statement gives the tenant itself, its keys were drawn to suit that.
            if lacks_tenant || self.keys.first().is_some_and(|first| first.origin.is_some()) {
                self.note_keys(values, is_array, Some(origin));
            }
            if let Some(value) = self.tenant_value().filter(|_| lacks_tenant) {
                self.additions[*last][1] += &format!(" AND {own} = {value}");
            }
        }
    }

    /// A subquery may be given its tenant from outside, or give it to what is outside.
    fn edit_subqueries(&mut self, terms: &[ReadTerm], merged: &mut Merged) {
        let Some(value) = self.tenant_value() else { return };
        for ReadTerm { left, right, last, .. } in terms.iter().chain(terms.iter().rev()) {
            if matches!(right, TermSide::Derived)
                && let Some(own) = self.origin(left).and(self.tenant_of(left))
                && merged.merge(left.source, self.given())
            {
                self.additions[*last][1] += &format!(" AND {own} = {value}");
            }
            let TermSide::Subquery(inner) = right else { continue };
            let Some((outers, inners)) = self.tenant_of(left).zip(self.tenant_of(inner)) else { continue };
            match [left, inner].map(|side| merged.leader(side.source) == merged.leader(self.given())) {
                _ if !self.is_link(left, inner) => continue,
                [false, true] => self.additions[*last][1] += &format!(" AND {outers} = {value}"),
                [true, false] => {
                    self.filters[self.scopes.sources[inner.source].block].push(format!("{inners} = {value}"))
                }
                _ => continue,
            }
            merged.merge(left.source, inner.source);
        }
    }

    fn add_filters(&mut self) {
        for (block, terms) in self.filters.iter().enumerate().filter(|(_, terms)| !terms.is_empty()) {
            let terms = terms.join(" AND ");
            if let Some(condition) = self.scopes.clause(block, "where") {
                let has_or = self.scopes.sql.find(condition.clone(), "or").is_some();
                let [open, close] = if has_or { ["(", ")"] } else { ["", ""] };
                self.additions[condition.start][0] += &format!("{terms} AND {open}");
                self.additions[condition.end - 1][1] += close;
            } else if let Some(sources) = self.scopes.clause(block, "from") {
                self.additions[sources.end - 1][1] += &format!(" WHERE {terms}");
            }
        }
    }

    /// A bare name becomes ambiguous once another of the statement's tables has that column too.
    fn qualify(&mut self) {
        let scopes = &self.scopes;
        if !scopes
            .sources
            .iter()
            .any(|source| source.table.is_some_and(|table| self.rewriter.gains_column(table)))
        {
            return;
        }
        for at in scopes.sql.all() {
            let is_assigned = scopes.follows(at, &["set", ","]) && scopes.sql.sees(at + 1, "=");
            if let Some(mention) =
                scopes.column_at(at).filter(|it| it.tokens.len() == 1 && self.is_tenant(it))
                && !is_assigned
                && !scopes.follows(at, &["as"])
                && !scopes
                    .sources
                    .iter()
                    .any(|source| source.using.as_ref().is_some_and(|list| list.contains(&at)))
            {
                self.additions[at][0] += &format!("{}.", scopes.sources[mention.source].label);
            }
        }
    }
}
