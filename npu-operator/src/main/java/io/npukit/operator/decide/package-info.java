/** What to do with a node, as pure functions of what is recorded and what is seen. */
@NullMarked
package io.npukit.operator.decide;

import org.jspecify.annotations.NullMarked;
