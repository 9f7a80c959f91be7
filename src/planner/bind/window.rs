//! Window functions: calls with OVER.
//!
//! Each call is bound to a new column. Those with the same PARTITION BY and ORDER BY share one operator, and so one
//! exchange and one sort.

use super::call::CallSyntax;
use super::names::label;
use super::{Binder, refuse, within_depth};
use crate::base::error::{Error, Result};
use crate::base::expr::typing::{self, Coercion};
use crate::base::expr::{Expr, Frame, FrameBound, FrameUnit, SortKey, WindowCall, WindowFunction};
use crate::base::types::DataType;
use crate::planner::logical::{Plan, Window, WindowUse};
use crate::sql::name_of;
use sqlparser::ast;

/// The rows that a call sees.
struct Over {
    partition_by: Vec<Expr>,
    order_by: Vec<SortKey>,
    frame: Frame,
}

impl Binder<'_> {
    pub(super) fn window_call(&mut self, call: &CallSyntax, window: &ast::WindowType) -> Result<Expr> {
        if !self.block.clause.allows_windows() {
            return Err(self.block.clause.forbids_windows());
        }
        let spec = match window {
            ast::WindowType::NamedWindow(name) => self.named_window(name, usize::MAX)?,
            ast::WindowType::WindowSpec(spec) => self.inherit(spec, usize::MAX)?,
        };
        let mut over = self.over(&spec)?;
        if spec.window_frame.is_none() && !spec.order_by.is_empty() && call.name.ends_with("_value") {
            over.frame = self.dialect.clauses().ordered_value_frame;
        }
        if self.dialect.is_aggregate(&call.name) {
            return self.window_aggregate(call, &over);
        }
        let name = &call.name;
        let arguments = self.dialect.window_arguments(name, self.exprs(call.arguments.iter().copied())?)?;
        let Some((function, arguments, ty)) = typing::window_function(name, arguments)? else {
            let names =
                ["row_number", "rank", "dense_rank", "ntile", "lag", "lead", "first_value", "last_value"];
            let message =
                format!("OVER specified, but {name} is not a window function nor an aggregate function");
            return Err(Error::wrong_object_type(message).suggesting(name, names));
        };
        call.require_plain()?;
        self.add_window(
            &over,
            WindowCall { function, arguments, filter: None, frame: over.frame.clone(), ty },
        )
    }

    fn window_aggregate(&mut self, call: &CallSyntax, over: &Over) -> Result<Expr> {
        refuse(&[
            (call.distinct, "DISTINCT in a window function"),
            (!call.order_by.is_empty(), "ORDER BY among a window function's arguments"),
            (!call.within_group.is_empty(), "WITHIN GROUP with OVER"),
        ])?;
        let arguments = self.aggregate_arguments(call)?;
        let filter = self.filter_clause(call)?;
        // An aggregate such as `avg` is made of several parts, each of which is a call over the window.
        self.dialect.aggregate(&call.name, arguments, &mut |part| {
            let filters: Vec<_> = filter.iter().cloned().chain(part.filter).collect();
            let call = WindowCall {
                function: WindowFunction::Aggregate(part.function),
                arguments: part.arguments,
                filter: (!filters.is_empty()).then(|| Expr::all(filters)),
                frame: over.frame.clone(),
                ty: part.ty,
            };
            self.add_window(over, call)
        })
    }

    /// Calls with the same partitions and order share one operator.
    fn add_window(&mut self, over: &Over, call: WindowCall) -> Result<Expr> {
        let keys = over.partition_by.iter().chain(over.order_by.iter().map(|key| &key.expr));
        for expr in call.exprs().chain(keys) {
            if self.block.has_window(expr) {
                return Err(Error::windowing_error("window function calls cannot be nested"));
            }
            if self.has_series(expr) {
                return Err(Error::feature_not_supported(
                    "window function calls cannot contain set-returning function calls",
                ));
            }
        }
        let windows = &mut self.block.windows;
        let same =
            |window: &Window| window.partition_by == over.partition_by && window.order_by == over.order_by;
        let position = windows.iter().position(same).unwrap_or_else(|| {
            let (partition_by, order_by) = (over.partition_by.clone(), over.order_by.clone());
            windows.push(Window { partition_by, order_by, calls: Vec::new(), used_for: WindowUse::Over });
            windows.len() - 1
        });
        let calls = &mut windows[position].calls;
        if let Some((field, _)) = calls.iter().find(|(_, known)| *known == call) {
            return Ok(field.into());
        }
        let field = self.fields.create(label(&call), call.ty);
        calls.push((field.clone(), call));
        Ok((&field).into())
    }

    /// A window from the first `visible` definitions of the WINDOW clause.
    fn named_window(&mut self, name: &ast::Ident, visible: usize) -> Result<ast::WindowSpec> {
        let wanted = name_of(name);
        let mut definitions = self.block.named_windows.iter().take(visible).enumerate();
        let Some((position, ast::NamedWindowDefinition(_, definition))) =
            definitions.find(|(_, definition)| self.same_name(&name_of(&definition.0), &wanted))
        else {
            return Err(Error::undefined_object(format!("window \"{wanted}\" does not exist")).at(name.span));
        };
        let definition = definition.clone();
        self.nested(|binder| match &definition {
            ast::NamedWindowExpr::NamedWindow(other) => binder.named_window(other, position),
            ast::NamedWindowExpr::WindowSpec(spec) => binder.inherit(spec, position),
        })
    }

    /// `spec`, completed from the window that it names.
    fn inherit(&mut self, spec: &ast::WindowSpec, visible: usize) -> Result<ast::WindowSpec> {
        let Some(name) = &spec.window_name else { return Ok(spec.clone()) };
        let mut base = self.named_window(name, visible)?;
        let problem = if !spec.partition_by.is_empty() {
            "cannot override PARTITION BY clause of"
        } else if !spec.order_by.is_empty() && !base.order_by.is_empty() {
            "cannot override ORDER BY clause of"
        } else if base.window_frame.is_some() {
            "cannot copy the frame clause of"
        } else {
            base.order_by.extend(spec.order_by.iter().cloned());
            base.window_frame.clone_from(&spec.window_frame);
            return Ok(base);
        };
        Err(Error::windowing_error(format!("{problem} window \"{}\"", name_of(name))).at(name.span))
    }

    fn over(&mut self, spec: &ast::WindowSpec) -> Result<Over> {
        let partition_by = self.exprs(&spec.partition_by)?;
        let order_by = self.sort_keys(&spec.order_by)?;
        let frame = match &spec.window_frame {
            Some(frame) => self.frame(frame, &order_by)?,
            None => self.dialect.clauses().default_frame,
        };
        Ok(Over { partition_by, order_by, frame })
    }

    fn frame(&mut self, frame: &ast::WindowFrame, order_by: &[SortKey]) -> Result<Frame> {
        use ast::WindowFrameBound::{CurrentRow, Following, Preceding};
        let unit = match frame.units {
            ast::WindowFrameUnits::Rows => FrameUnit::Rows,
            ast::WindowFrameUnits::Range => FrameUnit::Range,
            ast::WindowFrameUnits::Groups => FrameUnit::Groups,
        };
        let start = &frame.start_bound;
        let end = frame.end_bound.as_ref().unwrap_or(&CurrentRow);
        let problem = match (start, end) {
            (Following(None), _) => Some("frame start cannot be UNBOUNDED FOLLOWING"),
            (_, Preceding(None)) => Some("frame end cannot be UNBOUNDED PRECEDING"),
            (CurrentRow, Preceding(_)) => Some("frame starting from current row cannot have preceding rows"),
            (Following(_), Preceding(_) | CurrentRow) => {
                Some("frame starting from following row cannot have preceding rows")
            }
            _ if unit == FrameUnit::Groups && order_by.is_empty() => {
                Some("GROUPS mode requires an ORDER BY clause")
            }
            _ => None,
        };
        if let Some(problem) = problem {
            return Err(Error::windowing_error(problem));
        }
        let start = self.frame_bound(start, unit, order_by)?;
        let end = self.frame_bound(end, unit, order_by)?;
        Ok(Frame { unit, start, end })
    }

    fn frame_bound(
        &mut self,
        bound: &ast::WindowFrameBound,
        unit: FrameUnit,
        order_by: &[SortKey],
    ) -> Result<FrameBound> {
        let (offset, directed): (_, fn(Expr) -> FrameBound) = match bound {
            ast::WindowFrameBound::CurrentRow => return Ok(FrameBound::CurrentRow),
            ast::WindowFrameBound::Preceding(offset) => (offset, FrameBound::Preceding),
            ast::WindowFrameBound::Following(offset) => (offset, FrameBound::Following),
        };
        let Some(offset) = offset else { return Ok(FrameBound::Unbounded) };
        let offset = match &**offset {
            // The parser takes any quoted offset for an interval, though the key decides its type.
            ast::Expr::Interval(ast::Interval { value, leading_field: None, .. })
                if !self.database.settings.replays_first_release =>
            {
                self.expr(value)?
            }
            other => self.expr(other)?,
        };
        if !offset.columns().is_empty() {
            return Err(Error::invalid_column_reference("a frame's offset must not contain variables"));
        }
        match (unit, order_by) {
            (FrameUnit::Range, [key]) => typing::range_offset(key.expr.ty, offset),
            (FrameUnit::Range, _) => Err(Error::windowing_error(
                "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column",
            )),
            _ => typing::cast(offset, DataType::BigInt, Coercion::Assignment),
        }
        .map(directed)
    }

    pub(super) fn compute_windows(&mut self, mut plan: Plan, windows: Vec<Window>) -> Result<Plan> {
        for mut window in windows {
            let input = Box::new(self.attach(plan, window.exprs_mut())?);
            plan = within_depth(Plan::Window { input, window })?;
        }
        Ok(plan)
    }
}
