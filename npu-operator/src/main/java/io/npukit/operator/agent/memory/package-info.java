/** What the agent keeps on disk, so that a restart changes nothing. */
@NullMarked
package io.npukit.operator.agent.memory;

import org.jspecify.annotations.NullMarked;
