/**
 * A narrow typed API over DCMI, the management library of the Ascend driver.
 *
 * <p>{@link io.npukit.dcmi.Dcmi} opens the host's {@code libdcmi.so}; {@link
 * io.npukit.dcmi.SimulatedDriver} stands in for it without native code. Both give a {@link
 * io.npukit.dcmi.Driver}.
 */
@NullMarked
package io.npukit.dcmi;

import org.jspecify.annotations.NullMarked;
