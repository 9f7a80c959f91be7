//! What a design is, and why each of its changes is there.

use super::blueprint::{Blueprint, Site};
use super::casework::Casework;
use super::finalist::Finalist;
use super::usage::Columns;
use super::wire::{PlacementGroupKind, SchemaChange, SchemaChangeKind};
use crate::base::words::counted;
use crate::lab::advisor::change::DesignChange;
use crate::lab::advisor::ordering::sorted_by;
use crate::lab::advisor::words::{self, duration, listed};
use crate::lab::advisor::{Design, WeightedStatement};

/// More tables than this are counted, not named.
pub const NAMED: usize = 3;
const OTHER_KEYS: &str = "by other keys";

/// Such as "a and b", or "12 tables".
pub fn named_or_counted(names: &[String]) -> String {
    if names.len() > NAMED { counted(names.len() as u64, "table") } else { listed(names) }
}

impl Casework<'_> {
    /// The tables that `counts` picks, by their sites: the tenant's first, and the replicated ones last. Each site is
    /// in words that can follow the tables' names.
    pub fn placements(&self, design: &Blueprint, counts: &dyn Fn(usize) -> bool) -> Vec<(Vec<String>, Site)> {
        let exact = self.grouped_placements(design, counts, NAMED);
        let keys = exact.iter().filter(|(_, site)| !site.key().is_empty()).count();
        if keys > NAMED { self.grouped_placements(design, counts, 1) } else { exact }
    }

    /// More than `most_names` tables that have one key go by one of their names for it.
    fn grouped_placements(
        &self,
        design: &Blueprint,
        counts: &dyn Fn(usize) -> bool,
        most_names: usize,
    ) -> Vec<(Vec<String>, Site)> {
        let (mut parts, tables) = (
            Vec::<(Vec<String>, Site)>::new(),
            Vec::from_iter((0..design.choices.len()).filter(|&at| counts(at))),
        );
        let family = |at: usize| {
            let [column] = self.site(design, at).key() else { return None };
            let column = (at, self.schema.table(at).find_column(column)?);
            self.families.iter().position(|family| family.contains(&column))
        };
        let families: Vec<_> = tables.iter().map(|&at| family(at)).collect();
        for (&at, family) in tables.iter().zip(&families) {
            let kin: Vec<_> = tables
                .iter()
                .zip(&families)
                .filter(|(_, other)| family.is_some() && *other == family)
                .collect();
            let sites = || kin.iter().rev().map(|(other, _)| self.site(design, **other));
            let telling = sites()
                .filter(|site| site.key() != ["id"])
                .max_by_key(|site| sites().filter(|it| it == site).count());
            let site = match (self.tenant_key(design, at).and(self.tenancy(design)), telling) {
                (Some(tenancy), _) => Site::by(&tenancy.column),
                (None, Some(telling)) if kin.len() > most_names => telling.clone(),
                _ => self.site(design, at).clone(),
            };
            let name = self.schema.tables[at].name().to_owned();
            match parts.iter_mut().find(|(_, known)| *known == site) {
                Some((names, _)) => names.push(name),
                None => parts.push((vec![name], site)),
            }
        }
        sorted_by(parts, |(names, site)| (site.key().is_empty(), std::cmp::Reverse(names.len())))
    }

    /// Such as "8 tables by w_id, item replicated".
    pub fn title(&self, finalist: &Finalist) -> String {
        let design = &finalist.blueprint;
        let matters = |at: usize| {
            design.moves(at) || self.schema.tables[at].is_used || self.tenant_key(design, at).is_some()
        };
        // A place that it names is named with all its tables.
        let places: Vec<_> =
            (0..design.choices.len()).filter(|&at| matters(at)).map(|at| self.site(design, at)).collect();
        let counts = |at: usize| {
            let site = self.site(design, at);
            matters(at) || site.key().is_empty() && places.contains(&site)
        };
        let (keyed, others): (Vec<_>, Vec<_>) =
            self.placements(design, &counts).into_iter().partition(|(_, site)| !site.key().is_empty());
        let part =
            |(names, site): &(Vec<String>, Site)| format!("{} {}", named_or_counted(names), site.describe());
        let shown = if keyed.len() > NAMED { NAMED - 1 } else { NAMED };
        let mut parts: Vec<_> = keyed.iter().take(shown).map(part).collect();
        let rest: usize = keyed.iter().skip(shown).map(|(names, _)| names.len()).sum();
        parts.extend((rest > 0).then(|| format!("{rest} {OTHER_KEYS}")));
        parts.extend(others.iter().map(part));
        parts.extend(self.extras(design));
        parts.join(", ")
    }

    /// Its title, or how it differs from the advised design if a title would have no room for that.
    pub fn title_beside(&self, finalist: &Finalist, best: &Finalist) -> String {
        let (own, others) = (&finalist.blueprint, &best.blueprint);
        let differs = |at: usize| self.site(own, at) != self.site(others, at);
        let (title, parts) = (self.title(finalist), self.placements(own, &differs));
        let count: usize = parts.iter().map(|(names, _)| names.len()).sum();
        if finalist.ddl.is_empty() || !title.contains(OTHER_KEYS) || !(1..=NAMED).contains(&count) {
            return title;
        }
        let parts = parts.iter().map(|(names, site)| format!("{} {}", listed(names), site.describe()));
        format!(
            "as {}, but {}",
            best.as_written.name,
            parts.chain(self.extras(own)).collect::<Vec<_>>().join(", ")
        )
    }

    /// Such as "differs from the advised one in having a and b by id".
    pub fn difference(&self, finalist: &Finalist, best: &Finalist) -> String {
        let (own, others) = (&finalist.blueprint, &best.blueprint);
        let differs = |at: usize| self.schema.is_subject(at) && self.site(own, at) != self.site(others, at);
        let parts = self.placements(own, &differs);
        let mut parts: Vec<_> = parts
            .iter()
            .map(|(names, site)| format!("{} {}", named_or_counted(names), site.describe()))
            .collect();
        let advised_extras = self.extras(others);
        parts.extend(self.extras(own).into_iter().filter(|extra| !advised_extras.contains(extra)));
        let dropped = self.dropped_foreign_keys(own).saturating_sub(self.dropped_foreign_keys(others));
        parts.extend((dropped > 0).then(|| format!("{} fewer", counted(dropped as u64, "foreign key"))));
        match parts.is_empty() {
            true => "places the workload's tables as the advised one does".into(),
            false => format!("differs from the advised one in having {}", parts.join("; ")),
        }
    }

    /// What a design has besides its tables' sites.
    pub fn extras(&self, design: &Blueprint) -> Vec<String> {
        let changes: Vec<_> =
            (0..design.choices.len()).flat_map(|at| self.index_changes(design, at)).collect();
        let added = changes.iter().filter(|change| matches!(change, DesignChange::AddIndex { .. })).count();
        let indexes = |count: usize, verb: &str| match count {
            0 => None,
            1 => Some(format!("a global index {verb}")),
            _ => Some(format!("{count} global indexes {verb}")),
        };
        let isolated = self.tenancy(design).filter(|_| design.is_balanced).map(|it| match it.huge.len() {
            0 => "shards rebalanced".into(),
            count => format!("{} isolated", counted(count as u64, "huge tenant")),
        });
        let shards = design.shards.map(|shards| format!("{shards} shards"));
        let repartitions = design.repartitions.then(|| "repartition joins allowed".into());
        [indexes(added, "added"), indexes(changes.len() - added, "dropped"), isolated, shards, repartitions]
            .into_iter()
            .flatten()
            .collect()
    }

    pub fn index_changes(&self, design: &Blueprint, at: usize) -> Vec<&DesignChange> {
        self.space.offers[at].chosen_indexes(&design.choices[at])
    }

    pub fn reasons(&self, finalist: &Finalist) -> Vec<String> {
        let (design, mut reasons) = (&finalist.blueprint, Vec::new());
        let tables = || 0..design.choices.len();
        let names = |counts: &dyn Fn(usize) -> bool| -> Vec<String> {
            tables()
                .filter(|&at| design.moves(at) && counts(at))
                .map(|at| self.schema.tables[at].name().into())
                .collect()
        };
        let is_by_tenant = |at: usize| self.tenant_key(design, at).is_some();
        if let Some(tenancy) = self.tenancy(design).filter(|_| !names(&is_by_tenant).is_empty()) {
            let root = tenancy
                .root
                .map(|root| format!(", which stands for a row of {}", self.schema.tables[root].name()));
            let is_renamed = |at: usize| {
                Some(at) != tenancy.root
                    && self.tenant_key(design, at).is_some_and(|it| it.name != tenancy.column)
            };
            let aliases =
                if tables().any(is_renamed) { " Each goes by its own name for that column." } else { "" };
            reasons.push(format!(
                "Shard {} by {}{}.{aliases} All the rows that have one value of it are then co-located, so their joins and transactions stay on one node.",
                named_or_counted(&names(&is_by_tenant)),
                tenancy.column,
                root.unwrap_or_default()
            ));
        }
        let is_copied_root = |at: usize| self.tenancy(design).is_some_and(|it| self.is_copied_root(it, at));
        let mut copies = Vec::<(String, Vec<String>)>::new();
        for at in tables().filter(|&at| self.schema.is_subject(at) || is_copied_root(at)) {
            if design.choices[at].site == Site::Replicated {
                let (mapped, gain) = (&self.schema.tables[at], self.gain_of_copy(design, at));
                let name = format!("{} ({})", mapped.name(), counted(mapped.rows.round() as u64, "row"));
                match copies.iter_mut().find(|(known, _)| *known == gain) {
                    Some((_, names)) => names.push(name),
                    None => copies.push((gain, vec![name])),
                }
            } else if design.moves(at) && !is_by_tenant(at) {
                reasons.push(self.for_site(finalist, at));
            }
            reasons.extend(
                self.index_changes(design, at).into_iter().filter_map(|change| self.for_index(at, change)),
            );
        }
        reasons.extend(
            copies.iter().map(|(gain, names)| format!("Replicate {}, so that {gain}.", listed(names))),
        );
        let indexes: Vec<_> = self.local_indexes(design).into_iter().map(|it| self.index_name(it)).collect();
        reasons.extend((!indexes.is_empty()).then(|| {
            format!(
                "Index {}, since look-ups would otherwise scan. The current design has no such index either.",
                listed(&indexes)
            )
        }));
        let is_bystander =
            |at: usize| !self.schema.is_subject(at) && !is_by_tenant(at) && !is_copied_root(at);
        let copied = names(&|at| is_bystander(at) && *self.site(design, at) == Site::Replicated);
        let keyed = names(&|at| is_bystander(at) && !self.site(design, at).key().is_empty());
        reasons.extend((!copied.is_empty()).then(|| {
            let gain = match self.rules().local_foreign_keys {
                true => "the foreign keys which lead there can stay",
                false => "every node has the rows that other tables refer to",
            };
            format!("Replicate {}, so that {gain}.", named_or_counted(&copied))
        }));
        reasons.extend((!keyed.is_empty()).then(|| {
            format!("Shard {} as well, which the workload does not use.", named_or_counted(&keyed))
        }));
        reasons.extend(design.shards.map(|shards| format!("Cut the tables into {shards} shards, so that every node has as many, and a statement that goes to all of them takes {shards} tasks. No more than {shards} workers can then share a table, until it is cut again.")));
        reasons.extend(self.tenancy(design).filter(|_| design.is_balanced).map(|tenancy| {
            let tenants: Vec<_> = tenancy.huge.iter().map(|(tenant, _)| tenant.clone()).collect();
            match tenants[..] {
                [] => format!("Rebalance by size, since the hash spreads the values of {} unevenly.", tenancy.column),
                _ => format!("Give {} = {} a shard of its own, and rebalance by size, so that others can leave its node.", tenancy.column, listed(&tenants)),
            }
        }));
        reasons.extend(design.repartitions.then(|| {
            "Allow repartition joins, since a join across tenants is otherwise refused. They are slow, so in production \
             set that only for the statements that need it, or have the application run each as two look-ups."
                .into()
        }));
        let views =
            finalist.changes.iter().filter(|change| change.kind == SchemaChangeKind::RemadeView).count();
        reasons.extend((views > 0).then(|| {
            format!("Drop {} that would be in the way, and create each again.", counted(views as u64, "view"))
        }));
        reasons.extend(for_changes(&finalist.changes));
        reasons
    }

    fn for_site(&self, finalist: &Finalist, at: usize) -> String {
        let (mapped, site) = (&self.schema.tables[at], self.site(&finalist.blueprint, at));
        let (name, id) = (mapped.name(), mapped.table.id);
        match site {
            Site::Key(key) => {
                let positions = key.iter().filter_map(|name| mapped.table.find_column(name)).collect();
                format!(
                    "Shard {name} by {}, so that {}.",
                    words::key(key),
                    listed(&self.uses_of(&Columns { table: id, positions }, finalist, name))
                )
            }
            Site::Ranges(column, _) => format!(
                "Shard {name} by ranges of {column}, so that a query for a range of it reads few shards."
            ),
            Site::Spread => format!("Deal the rows of {name} out in turn, since no key would spread them."),
            _ => format!("Have {name} {}, as it is pinned there.", site.describe()),
        }
    }

    fn gain_of_copy(&self, design: &Blueprint, at: usize) -> String {
        let (mapped, tenancy) = (&self.schema.tables[at], self.tenancy(design));
        if let Some((_, key)) =
            tenancy.and_then(|it| self.root_worth_copying(it)).filter(|(root, _)| *root == at)
        {
            return format!("its unique key {key} still holds");
        }
        let is_joined = self.usage.joined_keys().any(|key| key.table == mapped.table.id);
        let gain = match tenancy.filter(|it| it.members[at].is_some()) {
            Some(_) if !is_joined || mapped.searches.iter().any(|it| !it.pinned.is_empty()) => {
                "one node can answer a look-up that lacks the tenant"
            }
            _ if is_joined => "every node can join in place",
            _ => "a read takes a transaction to no further node",
        };
        gain.into()
    }

    fn for_index(&self, at: usize, change: &DesignChange) -> Option<String> {
        let table = self.schema.table(at);
        Some(match change {
            DesignChange::AddIndex { column, is_unique, covering } => {
                let (kind, gain) = match is_unique {
                    true => {
                        ("unique global", "one shard finds a row by it, and tells whether a value is new")
                    }
                    false => ("global", "look-ups by it read one shard"),
                };
                let copies = match covering.len() {
                    0 => "that column".into(),
                    count => format!("that column or the {} that it covers", counted(count as u64, "other")),
                };
                format!(
                    "Add a {kind} index on {} ({}), so that {gain}. A write to {copies} then commits in two phases.",
                    table.name, table.columns[*column].name
                )
            }
            DesignChange::DropIndex(index) => {
                format!("Drop the global index {index}, which costs more than it saves.")
            }
            _ => return None,
        })
    }

    fn uses_of(&self, key: &Columns, finalist: &Finalist, name: &str) -> Vec<String> {
        let together = finalist
            .groups
            .iter()
            .filter(|group| group.kind == PlacementGroupKind::Sharded && group.is_colocated);
        let group =
            together.map(|group| &group.tables).find(|tables| tables.iter().any(|table| table.name == name));
        let partners: Vec<_> = group
            .into_iter()
            .flatten()
            .map(|table| table.name.clone())
            .filter(|other| other != name)
            .collect();
        let uses = [
            (!partners.is_empty(), format!("it is co-located with {}", named_or_counted(&partners))),
            (
                partners.is_empty() && self.usage.joined_keys().any(|used| used == key),
                "its own rows stay put in joins on that key".into(),
            ),
            (self.usage.filters.uses().any(|used| used == key), "a filter on the key reads one shard".into()),
            (
                self.usage.groups.uses().any(|used| used == key),
                "grouping by the key needs no exchange".into(),
            ),
        ];
        let uses: Vec<_> = uses.into_iter().filter(|(holds, _)| *holds).map(|(_, text)| text).collect();
        if uses.is_empty() { vec!["its rows spread evenly".into()] } else { uses }
    }
}

fn for_changes(changes: &[SchemaChange]) -> Vec<String> {
    use SchemaChangeKind::{
        AddedColumn, ChangedForeignKey, DroppedForeignKey, DroppedTrigger, WeakenedKey, WidenedIdentifier,
        WidenedKey,
    };
    let of = |kinds: &[SchemaChangeKind]| {
        changes.iter().filter(|change| kinds.contains(&change.kind)).collect::<Vec<_>>()
    };
    let named = |changes: &[&SchemaChange], noun: &str| match changes.len() > NAMED {
        true => counted(changes.len() as u64, noun),
        false => listed(
            &changes.iter().map(|it| format!("the {noun} {} of {}", it.name, it.table)).collect::<Vec<_>>(),
        ),
    };
    let (added, keys, references) =
        (of(&[AddedColumn]), of(&[WidenedKey, WidenedIdentifier]), of(&[ChangedForeignKey]));
    let (dropped, triggers, weakened) = (of(&[DroppedForeignKey]), of(&[DroppedTrigger]), of(&[WeakenedKey]));
    let tables: Vec<_> = added.iter().map(|change| change.table.clone()).collect();
    let widened = [
        (keys.iter().filter(|key| key.before != key.after).count(), "unique key"),
        (references.len(), "foreign key"),
    ]
    .into_iter()
    .filter(|(count, _)| *count > 0);
    let widened: Vec<_> = widened.map(|(count, noun)| counted(count as u64, noun)).collect();
    let sentences = [
        added.first().map(|first| {
            format!(
                "Add {} to {}, and fill it in from each row's parent.",
                first.name,
                named_or_counted(&tables)
            )
        }),
        (!widened.is_empty()).then(|| {
            format!("Widen {} with the shard key, so that each shard can check its own.", listed(&widened))
        }),
        (!dropped.is_empty())
            .then(|| format!("Drop {}, which would lead to another node.", named(&dropped, "foreign key"))),
        (!triggers.is_empty()).then(|| {
            format!(
                "Drop {}, since a distributed table can have none without citus.enable_unsafe_triggers.",
                named(&triggers, "trigger")
            )
        }),
        (!weakened.is_empty()).then(|| {
            format!(
                "A unique key that lacks the shard key holds only within a shard: {}.",
                named(&weakened, "key")
            )
        }),
    ];
    sentences.into_iter().flatten().collect()
}

/// The statement on which `design` saves the most, by weight, if it clearly saves on any.
pub fn largest_gain(design: &Design, current: &Design, statements: &[WeightedStatement]) -> Option<String> {
    let times =
        |at: usize| [current, design].map(|design| design.statements[at].figures.effort().modelled_ms);
    let gain = |at: &usize| statements[*at].weight * (times(*at)[0] - times(*at)[1]);
    let gaining = (0..statements.len()).filter(|&at| times(at)[1] > 0.0 && times(at)[1] < 0.9 * times(at)[0]);
    let most = gaining.filter(|_| statements.len() > 1).max_by(|a, b| gain(a).total_cmp(&gain(b)))?;
    let [before, after] = times(most).map(duration);
    Some(format!("Statement {} gains the most: {after} instead of {before} each time.", most + 1))
}
