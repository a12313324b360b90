/**
 * A stand-in for the kubelet's device manager, to test and measure any device plugin without a
 * cluster. Start at {@link io.npukit.testkit.kubelet.StandInKubelet}.
 */
@NullMarked
package io.npukit.testkit.kubelet;

import org.jspecify.annotations.NullMarked;
