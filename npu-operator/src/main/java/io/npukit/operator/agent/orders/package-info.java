/** Carries out each order once: the preflight, the install and the reboot. */
@NullMarked
package io.npukit.operator.agent.orders;

import org.jspecify.annotations.NullMarked;
