/** The controllers: they watch, ask the decide package, record its answer and then act on it. */
@NullMarked
package io.npukit.operator.control;

import org.jspecify.annotations.NullMarked;
