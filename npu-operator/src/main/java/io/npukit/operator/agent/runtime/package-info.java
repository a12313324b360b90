/** Observes containerd, and gives it the handler or CDI where the admin allows that. */
@NullMarked
package io.npukit.operator.agent.runtime;

import org.jspecify.annotations.NullMarked;
