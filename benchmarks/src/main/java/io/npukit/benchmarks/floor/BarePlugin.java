package io.npukit.benchmarks.floor;

import static io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING;
import static io.grpc.MethodDescriptor.MethodType.UNARY;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import com.sun.jna.NativeLibrary;
import io.grpc.CallOptions;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.npukit.kubelet.wire.DevicePluginWire.AllocateRequest;
import io.npukit.kubelet.wire.DevicePluginWire.AllocateResponse;
import io.npukit.kubelet.wire.DevicePluginWire.DeviceList;
import io.npukit.kubelet.wire.DevicePluginWire.Empty;
import io.npukit.kubelet.wire.DevicePluginWire.Grant;
import io.npukit.kubelet.wire.DevicePluginWire.ListedDevice;
import io.npukit.kubelet.wire.DevicePluginWire.Options;
import io.npukit.kubelet.wire.DevicePluginWire.RegisterRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;

/**
 * Asks the driver once for its chips, lists them, and answers {@code Allocate} with one variable.
 * It checks nothing, logs nothing and remembers nothing, so it is no use on a node.
 */
public final class BarePlugin {
  private static final String SERVICE = "v1beta1.DevicePlugin";
  private static final int MOST_CARDS = 64;

  private BarePlugin() {}

  /** Takes the host's root. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Path folder = Path.of(args[0], "var/lib/kubelet/device-plugins");
    EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    Server server =
        NettyServerBuilder.forAddress(
                UnixDomainSocketAddress.of(folder.resolve("bare.sock")),
                InsecureServerCredentials.create())
            .channelFactory(NioServerDomainSocketChannel::new)
            .bossEventLoopGroup(loop)
            .workerEventLoopGroup(loop)
            .directExecutor()
            .withChildOption(ChannelOption.SO_KEEPALIVE, null)
            .addService(service(chips()))
            .build()
            .start();
    ManagedChannel kubelet =
        NettyChannelBuilder.forAddress(
                UnixDomainSocketAddress.of(folder.resolve("kubelet.sock")),
                InsecureChannelCredentials.create())
            .channelFactory(NioDomainSocketChannel::new, UnixDomainSocketAddress.class)
            .eventLoopGroup(loop)
            .overrideAuthority("localhost")
            .withOption(ChannelOption.SO_KEEPALIVE, null)
            .build();
    ClientCalls.blockingUnaryCall(
        kubelet,
        method(UNARY, "v1beta1.Registration/Register", RegisterRequest.parser(), Empty.parser()),
        CallOptions.DEFAULT,
        RegisterRequest.newBuilder()
            .setVersion("v1beta1")
            .setEndpoint("bare.sock")
            .setResourceName("huawei.com/Ascend910")
            .build());
    kubelet.shutdown();
    server.awaitTermination();
  }

  private static DeviceList chips() {
    NativeLibrary dcmi = NativeLibrary.getInstance("dcmi");
    int[] count = new int[1];
    int[] cards = new int[MOST_CARDS];
    int[] alarm = new int[1];
    dcmi.getFunction("dcmi_init").invokeInt(new Object[0]);
    dcmi.getFunction("dcmi_get_card_list").invokeInt(new Object[] {count, cards, MOST_CARDS});
    DeviceList.Builder list = DeviceList.newBuilder();
    for (int chip = 0; chip < count[0]; chip++) {
      dcmi.getFunction("dcmi_get_device_health").invokeInt(new Object[] {cards[chip], 0, alarm});
      list.addDevices(
          ListedDevice.newBuilder()
              .setId("Ascend910-" + chip)
              .setHealth(alarm[0] == 0 ? "Healthy" : "Unhealthy"));
    }
    return list.build();
  }

  private static ServerServiceDefinition service(DeviceList chips) {
    return ServerServiceDefinition.builder(SERVICE)
        .addMethod(
            method(UNARY, SERVICE + "/GetDevicePluginOptions", Empty.parser(), Options.parser()),
            ServerCalls.asyncUnaryCall(
                (request, call) -> reply(call, Options.getDefaultInstance())))
        .addMethod(
            method(
                SERVER_STREAMING, SERVICE + "/ListAndWatch", Empty.parser(), DeviceList.parser()),
            ServerCalls.asyncServerStreamingCall((request, call) -> call.onNext(chips)))
        .addMethod(
            method(
                UNARY, SERVICE + "/Allocate", AllocateRequest.parser(), AllocateResponse.parser()),
            ServerCalls.asyncUnaryCall((request, call) -> reply(call, grant(request))))
        .build();
  }

  private static AllocateResponse grant(AllocateRequest request) {
    String chips = String.join(",", request.getContainers(0).getIdsList());
    return AllocateResponse.newBuilder()
        .addContainers(
            Grant.newBuilder().putEnv("ASCEND_VISIBLE_DEVICES", chips.replace("Ascend910-", "")))
        .build();
  }

  private static <T> void reply(StreamObserver<T> call, T message) {
    call.onNext(message);
    call.onCompleted();
  }

  private static <Q extends MessageLite, A extends MessageLite> MethodDescriptor<Q, A> method(
      MethodDescriptor.MethodType type, String name, Parser<Q> request, Parser<A> answer) {
    return MethodDescriptor.newBuilder(new Codec<>(request), new Codec<>(answer))
        .setType(type)
        .setFullMethodName(name)
        .build();
  }

  record Codec<M extends MessageLite>(Parser<M> parser) implements MethodDescriptor.Marshaller<M> {
    @Override
    public InputStream stream(M message) {
      return new ByteArrayInputStream(message.toByteArray());
    }

    @Override
    public M parse(InputStream stream) {
      try {
        return parser.parseFrom(stream.readAllBytes());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
