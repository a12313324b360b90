package io.npukit.kube;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends requests with the current login, over connections that belong to it. Thread-safe. */
final class Session {
  /** Takes a successful answer. */
  interface Reader<T> {
    T read(Exchange exchange) throws KubeException;
  }

  private final LoginKeeper logins;
  private final Timing timing;
  private final Comeback comeback;
  private final Set<Exchange> running = new HashSet<>();
  private @Nullable Transport transport;
  private boolean closed;

  Session(LoginKeeper logins, Timing timing) {
    this.logins = logins;
    this.timing = timing;
    this.comeback = new Comeback(timing.clock());
  }

  JsonObject fetch(Request request) throws KubeException {
    return send(request, timing.deadline(), exchange -> {}, Exchange::readObject);
  }

  /**
   * Makes one attempt; or two, if the credentials were refused and there are new ones.
   *
   * @param beforeSending sees each attempt, so that it can cancel it
   */
  <T> T send(Request request, Duration limit, Consumer<Exchange> beforeSending, Reader<T> reader)
      throws KubeException {
    for (boolean first = true; ; first = false) {
      Exchange exchange = begin(request, limit);
      try (exchange) {
        beforeSending.accept(exchange);
        open(exchange);
        return reader.read(exchange);
      } catch (KubeException e) {
        if (!first || !exchange.putsCredentialsInDoubt()) {
          throw e;
        }
        logins.reload();
        retireIfOutdated();
        if (logins.current().equals(exchange.login()) || !exchange.isHarmlessToRepeat()) {
          throw e;
        }
      } finally {
        end(exchange);
      }
    }
  }

  private void open(Exchange exchange) throws KubeException {
    try {
      exchange.send();
    } catch (KubeException e) {
      throw comeback.failed(e);
    }
    comeback.answered();
  }

  /** Gives up the connections if they carry another identity than the current one. */
  synchronized void retireIfOutdated() {
    retireUnlessServing(logins.current());
  }

  synchronized void close() {
    closed = true;
    running.forEach(Exchange::cancel);
    if (transport != null) {
      transport.retire();
    }
  }

  private void retireUnlessServing(Login login) {
    if (transport != null && !transport.serves(login)) {
      transport.retire();
      transport = null;
      // A request may finish as it began, but a watch would go on for minutes.
      running.stream().filter(Exchange::isWatch).forEach(Exchange::cancel);
    }
  }

  private synchronized Exchange begin(Request request, Duration limit) throws KubeException {
    if (closed) {
      throw KubeException.lasting("Cannot send %s: the client is closed.".formatted(request));
    }
    Login login = logins.current();
    retireUnlessServing(login);
    if (transport == null) {
      try {
        transport = new Transport(login, timing.deadline().dividedBy(2), timing.watchSilence());
      } catch (GeneralSecurityException | IOException e) {
        throw KubeException.lasting(
            "Cannot set up TLS for %s: %s".formatted(login.source(), login.quote(e.toString())));
      }
    }
    Exchange exchange = new Exchange(request, login, transport, limit, timing.clock());
    running.add(exchange);
    return exchange;
  }

  private synchronized void end(Exchange exchange) {
    running.remove(exchange);
  }
}
