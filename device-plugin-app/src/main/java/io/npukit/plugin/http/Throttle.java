package io.npukit.plugin.http;

import io.npukit.command.http.Route;
import java.net.InetAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Turns away the requests that are past a limit, at once and with 503. Thread-safe. */
public final class Throttle {
  /** So many requests of one client in each period. */
  public record Rate(int requests, Duration period) {}

  private record Window(long startNanos, int requests) {}

  private final int mostAtOnce;
  private final int mostOfOneClient;
  private final Optional<Rate> rate;
  private final int mostClients;
  private final Map<InetAddress, Integer> running = new HashMap<>();

  /** Oldest first. */
  private final Map<InetAddress, Window> windows = new LinkedHashMap<>();

  /**
   * Creates a throttle.
   *
   * @param mostClients how many clients' rates are remembered
   */
  public Throttle(int mostAtOnce, int mostOfOneClient, Optional<Rate> rate, int mostClients) {
    this.mostAtOnce = mostAtOnce;
    this.mostOfOneClient = mostOfOneClient;
    this.rate = rate;
    this.mostClients = mostClients;
  }

  /** Limits only how many requests run at once. */
  public Throttle(int mostAtOnce) {
    this(mostAtOnce, mostAtOnce, Optional.empty(), 1);
  }

  public Route around(Route route) {
    return exchange -> {
      InetAddress client = exchange.getRemoteAddress().getAddress();
      if (!enter(client, System.nanoTime())) {
        exchange.getResponseHeaders().set("Retry-After", "1");
        Route.sendText(exchange, 503, "Too many requests. Try again later.");
        return;
      }
      try {
        route.answer(exchange);
      } finally {
        leave(client);
      }
    };
  }

  synchronized boolean enter(InetAddress client, long nowNanos) {
    boolean admitted =
        running.values().stream().mapToInt(Integer::intValue).sum() < mostAtOnce
            && running.getOrDefault(client, 0) < mostOfOneClient
            && rate.map(limit -> count(client, limit, nowNanos)).orElse(true);
    if (admitted) {
      running.merge(client, 1, Integer::sum);
    }
    return admitted;
  }

  synchronized void leave(InetAddress client) {
    running.computeIfPresent(client, (same, count) -> count == 1 ? null : count - 1);
  }

  private boolean count(InetAddress client, Rate limit, long nowNanos) {
    for (var oldest = windows.values().iterator(); oldest.hasNext(); oldest.remove()) {
      boolean current = nowNanos - oldest.next().startNanos() < limit.period().toNanos();
      if (current && (windows.size() < mostClients || windows.containsKey(client))) {
        break;
      }
    }
    Window window = windows.getOrDefault(client, new Window(nowNanos, 0));
    if (window.requests() >= limit.requests()) {
      return false;
    }
    windows.put(client, new Window(window.startNanos(), window.requests() + 1));
    return true;
  }
}
