/**
 * The pods and other objects that the operator deploys, and how it keeps them as they should be.
 */
@NullMarked
package io.npukit.operator.workloads;

import org.jspecify.annotations.NullMarked;
