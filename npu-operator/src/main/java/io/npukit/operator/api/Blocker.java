package io.npukit.operator.api;

/**
 * Why something does not go on.
 *
 * @param reason one word in UpperCamelCase
 * @param message the cause and the remedy
 */
public record Blocker(String reason, String message) {}
