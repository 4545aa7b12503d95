// Stands between the transport and the sessions, free of I/O. It checks versions, passwords and
// limits, and encrypts what passes. The sessions hear of a peer only once it has finished the
// handshake. Each tick, on one thread:
//
//     admission_connect, admission_receive and admission_disconnect, for whatever happened
//     admission_update(admission, now, &outbox);
//     ... the sessions fill outboxes ...
//     admission_encrypt(admission, &outbox), for each, and send it
//
// Addresses are as in common/base/ipv4.h, and peers are below MAX_PLAYERS + SPARE_PEERS.
#pragma once

#include "common/base/ipv4.h"
#include "common/net/handshake.h"
#include "server/session/admission/limits.h"
#include "server/session/sessions.h"

typedef struct {
    const char *password;        // NULL or "" lets anyone in
    const char *admin_password;  // NULL or "" for no admins; if it equals the other, all are
    uint32_t max_per_address;    // connections, but for loopback; 0 for the default
    uint16_t first_counter;      // of each connection's encrypted messages
} AdmissionConfig;

typedef struct {
    uint64_t admitted;
    uint64_t forged;   // datagrams that no key opened
    uint64_t dropped;  // the other useless ones: repeats, or out of turn
    uint64_t datagrams_out;
    uint64_t bytes_in, bytes_out;  // with TRANSPORT_HEADER_BYTES for each datagram
} AdmissionStats;

typedef struct Admission Admission;

/// Borrows the sessions, and keeps nothing of `config`. The caller owns the result.
Admission *admission_create(Sessions *sessions, const AdmissionConfig *config);

/// Accepts NULL.
void admission_destroy(Admission *admission);

/// The players' password for handshakes from now on; NULL or "" for none. Whoever is in stays.
void admission_set_password(Admission *admission, const char *password);

/// Also takes out of `outbox` whatever was meant for the number's last holder.
void admission_connect(Admission *admission, uint32_t peer, uint32_t address, Nanoseconds now,
                       Outbox *outbox);
void admission_disconnect(Admission *admission, uint32_t peer);

/// Takes one datagram, which may hold anything.
void admission_receive(Admission *admission, uint32_t peer, const uint8_t *bytes, size_t size,
                       Nanoseconds now, Outbox *outbox);

/// Dismisses those who have not finished the handshake in time.
void admission_update(Admission *admission, Nanoseconds now, Outbox *outbox);

/// Makes an outbox ready to send, so call it once for each filling. It encrypts the messages,
/// drops those for peers that are not admitted, and adds the handshake's answers. A disconnection
/// in it ends its peer's session.
void admission_encrypt(Admission *admission, Outbox *outbox);

/// Of the peer that last had this number.
uint32_t admission_address(const Admission *admission, uint32_t peer);

/// Dismisses everyone at the address, and refuses it from now on. Returns false, and does nothing,
/// when there are MAX_BANS already.
bool admission_ban(Admission *admission, uint32_t address, Outbox *outbox);

/// Returns false when it was not banned.
bool admission_unban(Admission *admission, uint32_t address);

/// Oldest first, and valid until they next change.
const uint32_t *admission_bans(const Admission *admission, size_t *count);

AdmissionStats admission_stats(const Admission *admission);
