package io.npukit.plugin.http;

import com.sun.net.httpserver.HttpExchange;
import io.npukit.command.http.Route;
import io.npukit.metrics.Page;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Answers a scrape, compressed if the client can take that.
 *
 * @param pages empty while another process owns the node
 */
public record MetricsRoute(Supplier<Optional<Page>> pages) implements Route {
  @Override
  public void answer(HttpExchange exchange) throws IOException {
    Optional<Page> page;
    try {
      page = pages.get();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(MetricsRoute.class).error("Cannot write the metrics.", e);
      Route.sendText(exchange, 500, "Cannot write the metrics; the log says why.");
      return;
    }
    if (page.isEmpty()) {
      Route.sendText(exchange, 503, "Another instance owns the node, and has its metrics.");
      return;
    }
    exchange.getResponseHeaders().set("Content-Type", Page.CONTENT_TYPE);
    exchange.getResponseHeaders().set("Vary", "Accept-Encoding");
    if (acceptsGzip(exchange.getRequestHeaders().getOrDefault("Accept-Encoding", List.of()))) {
      byte[] packed = page.get().gzipped();
      exchange.getResponseHeaders().set("Content-Encoding", "gzip");
      if (Route.sendHeaders(exchange, 200, packed.length)) {
        exchange.getResponseBody().write(packed);
      }
    } else if (Route.sendHeaders(exchange, 200, page.get().length())) {
      page.get().writeTo(exchange.getResponseBody());
    }
  }

  static boolean acceptsGzip(List<String> headers) {
    return headers.stream()
        .flatMap(header -> Stream.of(header.toLowerCase(Locale.ROOT).replace(" ", "").split(",")))
        .anyMatch(
            it -> it.equals("gzip") || (it.startsWith("gzip;") && !it.matches("gzip;q=[0.]*")));
  }
}
