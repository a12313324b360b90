package io.npukit.dcmi;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Counts what becomes of the calls of each function. Thread-safe. */
final class CallLedger {
  private static final class Account {
    long calls;
    long nanos;
    long stalls;
  }

  private final SortedMap<String, Account> accounts = new TreeMap<>();

  synchronized void finished(String function, long nanos) {
    Account account = accountOf(function);
    account.calls++;
    account.nanos += nanos;
  }

  synchronized void stalled(String function) {
    accountOf(function).stalls++;
  }

  /** Takes the function of each call that is past its deadline. */
  synchronized List<CallTotals> totals(List<String> stuck) {
    stuck.forEach(this::accountOf);
    return accounts.entrySet().stream()
        .map(
            entry ->
                new CallTotals(
                    entry.getKey(),
                    entry.getValue().calls,
                    Duration.ofNanos(entry.getValue().nanos),
                    entry.getValue().stalls,
                    Collections.frequency(stuck, entry.getKey())))
        .toList();
  }

  private Account accountOf(String function) {
    return accounts.computeIfAbsent(function, name -> new Account());
  }
}
