/**
 * The program on each NPU node, which reports the host and carries out orders, and its two probes.
 */
@NullMarked
package io.npukit.operator.agent;

import org.jspecify.annotations.NullMarked;
