//! From a queue to a game.

use crate::pb::queue_service_client::QueueServiceClient;
use crate::retry::Backoff;
use crate::{Client, Error, Transport, pb};

impl Client {
    pub fn queue_stub(&self) -> QueueServiceClient<Transport> {
        QueueServiceClient::new(self.transport())
    }

    /// Takes a ticket, which soon expires unless [`Client::wait_for_match`] follows.
    pub async fn join_queue(&self, terms: pb::Terms) -> Result<pb::Ticket, Error> {
        self.join_queue_with(pb::JoinQueueRequest { terms: Some(terms), ..Default::default() }).await
    }

    /// A request without an id is given one.
    pub async fn join_queue_with(&self, mut request: pb::JoinQueueRequest) -> Result<pb::Ticket, Error> {
        self.ensure_request_id(&mut request.request_id);
        let reply = self.retry(|| async { self.queue_stub().join_queue(request.clone()).await }).await?;
        reply.ticket.ok_or(Error::Missing("ticket"))
    }

    /// Fails with [`Reason::AlreadyMatched`](crate::Reason::AlreadyMatched) if it is too late.
    pub async fn cancel_ticket(&self, ticket_id: &str) -> Result<pb::Ticket, Error> {
        let request = || pb::CancelTicketRequest { ticket_id: ticket_id.to_owned() };
        let reply = self.retry(|| async { self.queue_stub().cancel_ticket(request()).await }).await?;
        reply.ticket.ok_or(Error::Missing("ticket"))
    }

    /// Keeps a ticket alive for as long as it waits, and returns it as it ended: with a game id, if it was matched.
    pub async fn wait_for_match(&self, ticket_id: &str) -> Result<pb::Ticket, Error> {
        let mut backoff = Backoff::default();
        loop {
            match self.follow_ticket(ticket_id, &mut backoff).await {
                Ok(ticket) => return Ok(ticket),
                Err(error) => backoff.wait(error, self).await?,
            }
        }
    }

    async fn follow_ticket(&self, ticket_id: &str, backoff: &mut Backoff) -> Result<pb::Ticket, Error> {
        let request = pb::WatchTicketRequest { ticket_id: ticket_id.to_owned() };
        let mut stream = self.attempt(self.queue_stub().watch_ticket(request)).await?;
        while let Some(message) = self.receive(&mut stream).await? {
            *backoff = Backoff::default();
            if let Some(ticket) = message.ticket.filter(|ticket| ticket.state() != pb::TicketState::Waiting) {
                return Ok(ticket);
            }
        }
        Err(Error::Ended)
    }
}
