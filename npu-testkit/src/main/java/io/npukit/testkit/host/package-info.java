/**
 * A folder that stands for a host, and simulated {@code .run} packages to install on it. It serves
 * the operator's tests, and may change in any release.
 */
@NullMarked
package io.npukit.testkit.host;

import org.jspecify.annotations.NullMarked;
