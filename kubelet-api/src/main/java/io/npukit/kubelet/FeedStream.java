package io.npukit.kubelet;

import io.grpc.stub.ServerCallStreamObserver;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One call that streams a feed. Lists do not queue up: a reader that falls behind skips to the
 * latest. Confined to the network thread, but for {@link #hasEnded}.
 */
final class FeedStream<T, M> {
  private final ServerCallStreamObserver<M> call;
  private final Feed<T, M> feed;
  private final Executor networkThread;
  private final Consumer<FeedStream<T, M>> onEnd;
  private final Runnable onChange = this::sendSoon;
  private final AtomicBoolean sendPending = new AtomicBoolean();
  private @Nullable List<T> sent;
  private long repeatsSent;
  private volatile boolean ended;

  FeedStream(
      ServerCallStreamObserver<M> call,
      Feed<T, M> feed,
      Executor networkThread,
      Consumer<FeedStream<T, M>> onEnd) {
    this.call = call;
    this.feed = feed;
    this.networkThread = networkThread;
    this.onEnd = onEnd;
  }

  void start() {
    call.setOnReadyThreshold(1);
    call.setOnCancelHandler(this::markEnded);
    call.setOnReadyHandler(this::send);
    feed.subscribe(onChange);
    send();
  }

  void end() {
    if (!ended) {
      markEnded();
      call.onCompleted();
    }
  }

  boolean hasEnded() {
    return ended;
  }

  private void markEnded() {
    ended = true;
    feed.unsubscribe(onChange);
    onEnd.accept(this);
  }

  private void sendSoon() {
    if (sendPending.compareAndSet(false, true)) {
      try {
        networkThread.execute(this::send);
      } catch (RejectedExecutionException serverClosed) {
        feed.unsubscribe(onChange);
      }
    }
  }

  private void send() {
    sendPending.set(false);
    long repeats = feed.repeats();
    List<T> latest = feed.latest();
    if (!ended
        && call.isReady()
        && (sent == null || repeats != repeatsSent || !feed.same(sent, latest))) {
      sent = latest;
      repeatsSent = repeats;
      call.onNext(feed.encode(latest));
    }
  }
}
