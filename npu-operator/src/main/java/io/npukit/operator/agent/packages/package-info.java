/** Gets packages onto the host, and verifies them. */
@NullMarked
package io.npukit.operator.agent.packages;

import org.jspecify.annotations.NullMarked;
