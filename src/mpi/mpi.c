/* A job's network over an MPI communicator. It uses Cladist's public interface alone. */
#include <cladist/mpi.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TAG = 0 /* The communicator is the job's own. */
};

/* A message on its way. Its bytes follow. */
typedef struct transfer {
    struct transfer *next;
    MPI_Request request;
    int from, length;
} transfer;

typedef struct carrier {
    MPI_Comm comm;
    transfer *outgoing;
    transfer *incoming; /* one at a time, which keeps them in order */
    bool is_delivered;  /* the caller has had that one */
} carrier;

static bool is_idle(void *user) {
    carrier *own = user;
    for (transfer **link = &own->outgoing; *link != NULL;) {
        transfer *sent = *link;
        int is_done = 1;
        MPI_Test(&sent->request, &is_done, MPI_STATUS_IGNORE);
        if (is_done) {
            *link = sent->next;
            free(sent);
        } else {
            link = &sent->next;
        }
    }
    return own->outgoing == NULL && (own->incoming == NULL || own->is_delivered);
}

static bool send_message(void *user, int to, const void *bytes, int64_t length) {
    carrier *own = user;
    transfer *sent = length <= INT_MAX ? malloc(sizeof *sent + (size_t)length) : NULL;
    if (sent == NULL)
        return false;
    *sent = (transfer){.next = own->outgoing, .request = MPI_REQUEST_NULL};
    own->outgoing = sent;
    memcpy(sent + 1, bytes, (size_t)length);
    // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): is_idle() completes it.
    return MPI_Isend(sent + 1, (int)length, MPI_BYTE, to, TAG, own->comm, &sent->request) ==
           MPI_SUCCESS;
}

static bool begin_receiving(carrier *own) {
    int has_come = 0;
    int length = 0;
    MPI_Message message;
    MPI_Status status;
    /* A probe may only fetch what the next one finds. */
    for (int tries = 0; tries < 2 && !has_come; tries++)
        if (MPI_Improbe(MPI_ANY_SOURCE, TAG, own->comm, &has_come, &message, &status) !=
            MPI_SUCCESS)
            return false;
    if (!has_come)
        return true;
    MPI_Get_count(&status, MPI_BYTE, &length);
    own->incoming = malloc(sizeof *own->incoming + (size_t)length);
    if (own->incoming == NULL)
        return false;
    *own->incoming = (transfer){NULL, MPI_REQUEST_NULL, status.MPI_SOURCE, length};
    return MPI_Imrecv(own->incoming + 1, length, MPI_BYTE, &message, &own->incoming->request) ==
           MPI_SUCCESS;
}

static bool receive_message(void *user, int *from, const void **bytes, int64_t *length) {
    carrier *own = user;
    *from = -1;
    if (own->is_delivered) {
        free(own->incoming);
        own->incoming = NULL;
        own->is_delivered = false;
    }
    if (own->incoming == NULL && !begin_receiving(own))
        return false;
    int is_whole = 0;
    if (own->incoming != NULL &&
        MPI_Test(&own->incoming->request, &is_whole, MPI_STATUS_IGNORE) != MPI_SUCCESS)
        return false;
    if (is_whole) {
        own->is_delivered = true;
        *from = own->incoming->from;
        *bytes = own->incoming + 1;
        *length = own->incoming->length;
    }
    return true;
}

/* After a failure a message may still be on its way, and then MPI keeps its memory. */
static void release(void *user) {
    carrier *own = user;
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (!has_ended) {
        is_idle(own);
        MPI_Comm_free(&own->comm);
    }
    if (own->is_delivered)
        free(own->incoming);
    free(own);
}

cld_status cld_mpi_join(cld_search *search, MPI_Comm comm) {
    cld_network network = {.size = sizeof network, .ranks = 1};
    int has_begun = 0;
    MPI_Initialized(&has_begun);
    carrier *own = has_begun && comm != MPI_COMM_NULL ? calloc(1, sizeof *own) : NULL;
    if (own == NULL || MPI_Comm_dup(comm, &own->comm) != MPI_SUCCESS) {
        free(own);
        return cld_fail(CLD_ERROR_NETWORK,
                        "the communicator cannot be duplicated: is it valid, and has MPI begun?");
    }
    MPI_Comm_rank(comm, &network.rank);
    MPI_Comm_size(comm, &network.ranks);
    network.user = own;
    network.send = send_message;
    network.receive = receive_message;
    network.is_idle = is_idle;
    network.release = release;
    return cld_search_join(search, &network);
}

cld_status cld_mpi_context_create(cld_context **context, MPI_Comm comm, const char *choice) {
    int has_begun = 0;
    MPI_Comm machine;
    MPI_Initialized(&has_begun);
    if (!has_begun || comm == MPI_COMM_NULL ||
        MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine) != MPI_SUCCESS)
        return cld_fail(CLD_ERROR_NETWORK,
                        "the communicator cannot be split: is it valid, and has MPI begun?");
    int place = 0;
    MPI_Comm_rank(machine, &place);
    MPI_Comm_free(&machine);
    int index = 0;
    const cld_status status = cld_device_find(&index, choice, place);
    char name[sizeof "-2147483648"];
    snprintf(name, sizeof name, "%d", index);
    return status == CLD_OK ? cld_context_create(context, name) : status;
}
