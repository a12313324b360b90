/** Reads the state of the chips' own network. */
@NullMarked
package io.npukit.operator.agent.hccn;

import org.jspecify.annotations.NullMarked;
