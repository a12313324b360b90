/** What a host's files say of its hardware, its system and its driver. */
@NullMarked
package io.npukit.operator.agent.facts;

import org.jspecify.annotations.NullMarked;
