/** Asks the chips, from a process that lives only for the question. */
@NullMarked
package io.npukit.operator.agent.probe;

import org.jspecify.annotations.NullMarked;
