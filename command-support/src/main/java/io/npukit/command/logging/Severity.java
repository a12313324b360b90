package io.npukit.command.logging;

/** The vendor's log levels. */
enum Severity {
  DEBUG(-1, "[DEBUG]"),
  INFO(0, "[INFO]"),
  WARN(1, "[WARN]"),
  ERROR(2, "[ERROR]"),
  CRITICAL(3, "[Critical]");

  final int level;
  final String tag;

  Severity(int level, String tag) {
    this.level = level;
    this.tag = tag;
  }
}
