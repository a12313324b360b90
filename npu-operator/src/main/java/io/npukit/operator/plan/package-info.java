/** Forecasts what the operator would do about a change, and writes nothing. */
@NullMarked
package io.npukit.operator.plan;

import org.jspecify.annotations.NullMarked;
