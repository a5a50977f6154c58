"""The adb server's wire protocol."""

import re
import socketserver
import struct

from native.standins.android import run_shell
from native.standins.calls import Rejected


class Refusal(Exception):
    pass


class AdbHandler(socketserver.StreamRequestHandler):
    def handle(self):
        world = self.server.world
        self.device = None
        try:
            while length := self.rfile.read(4):
                request = self.rfile.read(int(length, 16)).decode()
                if not self.answer(world, request):
                    return
        except Rejected as rejection:
            world.rejected.append(f"adb {request}: {rejection}")
            self.block(b"FAIL", str(rejection))
        except Refusal as refusal:
            self.block(b"FAIL", str(refusal))
        except ConnectionError:
            pass

    def block(self, status, text):
        self.wfile.write(status + b"%04x" % len(text.encode()) + text.encode())

    def find(self, world, serial):
        device = next((each for each in world.androids if each.serial == serial), None)
        if device is None:
            raise Refusal(f"device '{serial}' not found")
        if device.state != "device":
            raise Refusal(f"device {device.state}")
        return device

    def answer(self, world, request):
        """Say whether the connection goes on."""
        if request == "host:version":
            self.block(b"OKAY", "0029")
        elif request == "host:devices-l":
            self.block(b"OKAY", "".join(each.listed() for each in world.androids))
        elif found := re.fullmatch(r"host-serial:(.+):features", request):
            self.find(world, found[1])
            self.block(b"OKAY", "shell_v2,cmd,stat_v2")
        elif found := re.fullmatch(r"host:tport:serial:(.+)", request):
            self.device = self.find(world, found[1])
            self.wfile.write(b"OKAY" + struct.pack("<Q", 1))
            return True
        elif self.device is None:
            raise Rejected("unknown host service")
        elif found := re.fullmatch(r"reverse:forward:tcp:(\d+);tcp:(\d+)", request):
            self.device.reversed[int(found[1])] = int(found[2])
            self.wfile.write(b"OKAYOKAY")
        elif found := re.fullmatch(r"reverse:killforward:tcp:(\d+)", request):
            self.wfile.write(b"OKAY")
            if self.device.reversed.pop(int(found[1]), None) is None:
                raise Refusal(f"listener 'tcp:{found[1]}' not found")
            self.wfile.write(b"OKAY")
        elif request.startswith("shell,v2:"):
            status, stdout, stderr = run_shell(self.device, request.removeprefix("shell,v2:"))
            self.wfile.write(b"OKAY")
            for stream, data in ((1, stdout), (2, stderr), (3, bytes([status]))):
                self.wfile.write(struct.pack("<BI", stream, len(data)) + data)
        elif request == "sync:":
            self.wfile.write(b"OKAY")
            self.sync()
        else:
            raise Rejected("unknown service")
        return False

    def sync(self):
        verb, length = struct.unpack("<4sI", self.rfile.read(8))
        path = self.rfile.read(length).decode()
        files = self.device.files
        if verb == b"STAT":
            known = (0o100644, len(files[path]), 1) if path in files else (0, 0, 0)
            self.wfile.write(b"STAT" + struct.pack("<3I", *known))
        elif verb == b"SEND":
            chunks = []
            while (header := struct.unpack("<4sI", self.rfile.read(8)))[0] == b"DATA":
                chunks.append(self.rfile.read(header[1]))
            if not path.startswith(("/data/local/tmp/", "/sdcard/")):
                raise Rejected(f"{path}: Permission denied")
            files[path.rpartition(",")[0]] = b"".join(chunks)
            self.wfile.write(b"OKAY" + bytes(4))
        elif verb == b"RECV" and path in files:
            self.wfile.write(b"DATA" + struct.pack("<I", len(files[path])) + files[path] + b"DONE" + bytes(4))
        elif verb == b"RECV":
            reason = b"open failed: No such file or directory"
            self.wfile.write(b"FAIL" + struct.pack("<I", len(reason)) + reason)
        else:
            raise Rejected(f"sync {verb}")
