/** Registers every view. */

import "./cluster/cluster.ts";
import "./movement/movement.ts";
import "./pipeline.ts";
import "./plan/plan.ts";
import "./result.ts";
import "./skew/skew.ts";
