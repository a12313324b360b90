/**
 * A simulated {@code libdcmi.so}, built from C at run time, and a host file tree to go with it.
 * Start at {@link io.npukit.testkit.dcmi.SimulatedLibrary}.
 */
@NullMarked
package io.npukit.testkit.dcmi;

import org.jspecify.annotations.NullMarked;
