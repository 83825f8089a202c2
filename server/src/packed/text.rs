//! A text as a list of compressed pieces.
//!
//! The cuts depend on the content around them, so texts that differ in a few places, such as two
//! results in their timings, have most of their pieces in common.

use std::io;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use entail_api::Failure;
use fastcdc::v2020::FastCDC;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};
use zstd::zstd_safe::get_frame_content_size;

const SMALLEST_PIECE: usize = 16 << 10;
const USUAL_PIECE: usize = 64 << 10;
/// What a reader holds at a time.
const LARGEST_PIECE: usize = 128 << 10;

/// Clones share the pieces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Piece>", into = "Vec<Piece>")]
pub struct Text(Arc<[Piece]>);

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub zstd: Bytes,
    /// Never taken from a worker, which could otherwise put its own text in another run's place.
    pub sha256: [u8; 32],
    /// Before compression.
    pub bytes: usize,
}

impl Text {
    pub fn pack(bytes: &[u8]) -> Text {
        let mut compressor = zstd::bulk::Compressor::default();
        let cuts = FastCDC::new(bytes, SMALLEST_PIECE, USUAL_PIECE, LARGEST_PIECE);
        let pieces = cuts.map(|cut| {
            let frame = compressor.compress(&bytes[cut.offset..][..cut.length]);
            frame.and_then(Piece::new).expect("any bytes can be compressed")
        });
        Text(pieces.collect())
    }

    pub fn of_json(value: &impl Serialize) -> Text {
        Text::pack(&serde_json::to_vec(value).expect("requests and results are plain data"))
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    /// Before compression.
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|piece| piece.bytes).sum()
    }

    pub fn packed_bytes(&self) -> usize {
        self.0.iter().map(|piece| piece.zstd.len()).sum()
    }

    pub fn unpack(&self) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::with_capacity(self.bytes());
        for piece in self.pieces() {
            bytes.extend(expand(&piece.zstd).map_err(damaged)?);
        }
        Ok(bytes)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        serde_json::from_slice(&self.unpack()?).map_err(damaged)
    }
}

/// The text of one piece.
pub fn expand(zstd: &[u8]) -> io::Result<Vec<u8>> {
    zstd::bulk::decompress(zstd, stated_size(zstd)?)
}

fn stated_size(zstd: &[u8]) -> io::Result<usize> {
    let size = get_frame_content_size(zstd).ok().flatten().and_then(|it| it.try_into().ok());
    size.filter(|size| (1..=LARGEST_PIECE).contains(size))
        .ok_or_else(|| io::Error::other("a piece has no size, or an impossible one"))
}

fn damaged(error: impl ToString) -> Failure {
    Failure::internal(format!("a packed text cannot be read: {:.200}", error.to_string()))
}

impl Piece {
    pub fn new(mut zstd: Vec<u8>) -> io::Result<Piece> {
        zstd.shrink_to_fit();
        let (bytes, sha256) = (stated_size(&zstd)?, Sha256::digest(&zstd).into());
        Ok(Piece { zstd: zstd.into(), sha256, bytes })
    }
}

impl Serialize for Piece {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(&self.zstd))
    }
}

impl<'de> Deserialize<'de> for Piece {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Piece, D::Error> {
        let zstd = STANDARD.decode(String::deserialize(deserializer)?).map_err(Error::custom)?;
        Piece::new(zstd).map_err(Error::custom)
    }
}

impl From<Vec<Piece>> for Text {
    fn from(pieces: Vec<Piece>) -> Text {
        Text(pieces.into())
    }
}

impl From<Text> for Vec<Piece> {
    fn from(text: Text) -> Vec<Piece> {
        text.0.to_vec()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noise(bytes: usize) -> Vec<u8> {
        let mut random = fastrand::Rng::with_seed(1);
        (0..bytes).map(|_| random.u8(..)).collect()
    }

    #[test]
    fn a_text_of_any_size_comes_back_whole() {
        for size in [0, 1, SMALLEST_PIECE, LARGEST_PIECE, LARGEST_PIECE + 1, 1_000_000] {
            for bytes in [noise(size), vec![b' '; size]] {
                let sent = serde_json::to_string(&Text::pack(&bytes)).unwrap();
                let text: Text = serde_json::from_str(&sent).unwrap();
                assert!(text.bytes() == size && text.unpack().unwrap() == bytes, "{size}");
            }
        }
    }

    #[test]
    fn a_change_at_the_start_leaves_the_later_pieces_alone() {
        let bytes = noise(2_000_000);
        let (old, new) = (Text::pack(&bytes), Text::pack(&[b"0.25", &*bytes].concat()));
        let changed = new.pieces().iter().filter(|piece| !old.pieces().contains(piece));
        assert!(changed.count() <= 2 && new.pieces().len() > 15);
    }

    #[test]
    fn a_piece_cannot_hold_more_than_it_says() {
        let frame = |size| zstd::bulk::compress(&vec![0; size], 1).unwrap();
        assert!(Piece::new(frame(LARGEST_PIECE + 1)).is_err());
        assert!(Piece::new(b"nonsense".into()).is_err());
        assert!(expand(&[frame(10), frame(LARGEST_PIECE)].concat()).is_err());
    }
}
